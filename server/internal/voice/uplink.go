package voice

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/netcode/voiceconn"
	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/server/internal/voice/exchange"
)

const (
	// uplinkSilenceLimit is how long a relay may send nothing before it counts as gone. It reports four times a second,
	// and the transport by itself would wait for 10 s.
	uplinkSilenceLimit = 2 * time.Second
	// uplinkInterval is the longest that a change of rights waits to be sent. idleUplinkInterval is for a match that has
	// published nothing for a second.
	uplinkInterval     = 5 * time.Millisecond
	idleUplinkInterval = 50 * time.Millisecond
	// refreshSlack lets routes count as a refresh though they come a little early.
	refreshSlack = 50 * time.Millisecond
)

// An UplinkConfig describes a game server's link to a separate relay.
type UplinkConfig struct {
	// Dial is called for each attempt, on the service's goroutine, and may block. The service closes the socket.
	Dial       func() (Destination, error)
	Credential string
	Exchange   *exchange.Exchange
	// Random is crypto/rand.Reader outside tests.
	Random io.Reader
	Log    *slog.Logger
}

// A Destination is a way to a relay.
type Destination struct {
	Socket transport.Socket
	Addr   netip.AddrPort
	// Public has the addresses and the port to give to players.
	Public wire.VoiceRelay
}

// NewUplink returns the service that gets a match a room at a separate relay, and sends it the routes.
func NewUplink(config UplinkConfig) *Service {
	open := func() (worker, error) {
		to, err := config.Dial()
		if err != nil {
			return nil, err
		}
		host, err := voiceconn.Dial(to.Socket, to.Addr, nil, config.Random) // the credential proves the relay's key
		if err != nil {
			return nil, err
		}
		return &uplink{config: config, to: to, host: host, decoder: voicewire.FromRelay()}, nil
	}
	return &Service{open: open, log: config.Log}
}

// An uplink is one connection to a relay.
type uplink struct {
	config     UplinkConfig
	to         Destination
	host       *voiceconn.Conn
	handshake  transport.Handshake
	registered bool

	// sent has the rights of each seat as the relay was last told them, and channels the channels.
	sent                 []voicewire.Rights
	channels             [voicewire.MaxChannels]voicewire.Channel
	refreshAt, busyUntil time.Duration

	changed []voicewire.Member
	message voicewire.Routes
	encoder voicewire.Encoder
	decoder voicewire.Decoder
}

func (u *uplink) step(now time.Duration) (time.Duration, error) {
	for _, event := range u.host.Poll(now) {
		if err := u.handle(event); err != nil {
			return 0, fmt.Errorf("the voice relay at %v: %w", u.to.Addr, err)
		}
	}
	if u.host.Silence(now) > uplinkSilenceLimit {
		return 0, fmt.Errorf("the voice relay at %v does not answer", u.to.Addr)
	}
	if routes := u.config.Exchange.Take(); routes != nil && u.registered {
		u.sendRoutes(now, routes)
	}
	u.host.Flush(now)
	if u.registered && now >= u.busyUntil {
		return idleUplinkInterval, nil
	}
	return uplinkInterval, nil
}

// handle returns an error if the connection has ended.
func (u *uplink) handle(event transport.Event) error {
	switch event.Kind {
	case transport.Connected:
		u.handshake = *event.Handshake
		proof := voicewire.ServerProof(u.config.Credential, u.handshake.Hash)
		u.host.Post(&voicewire.Register{Version: voicewire.Version, Proof: proof})
	case transport.Disconnected:
		return errors.New(event.Cause.String())
	case transport.Received:
		message, _ := u.decoder.Decode(event.Channel, event.Data) // one that is unreadable is ignored
		return u.receive(message)
	case transport.Moved: // only a listening host gets this event
	}
	return nil
}

func (u *uplink) receive(message voicewire.Message) error {
	switch m := message.(type) {
	case *voicewire.Refusal:
		return *m
	case *voicewire.Registered:
		if !m.Proof.Equal(voicewire.RelayProof(u.config.Credential, u.handshake.Hash)) {
			return errors.New("it does not have the credential")
		}
		u.registered = true
		public := u.to.Public
		public.Key = u.handshake.ServerKey
		public.Room = m.Room
		u.config.Exchange.SetRelay(public)
		u.config.Log.Info("connected to the voice relay", "at", u.to.Addr)
	case *voicewire.Usage:
		if u.registered {
			u.config.Exchange.SetKbps(m.Kbps)
		}
	}
	return nil
}

// sendRoutes sends the changes of rights reliably. The rest only keeps the relay's seats fresh, so it may be lost.
func (u *uplink) sendRoutes(now time.Duration, routes *voicewire.Routes) {
	u.busyUntil = now + time.Second
	u.changed = u.changed[:0]
	for i := range routes.Members {
		if i == len(u.sent) {
			u.sent = append(u.sent, voicewire.Rights{})
		}
		if m := &routes.Members[i]; m.Rights != u.sent[i] || routes.Channels != u.channels {
			u.sent[i] = m.Rights
			u.changed = append(u.changed, *m)
		}
	}
	u.channels = routes.Channels
	u.sendMembers(transport.Reliable, routes, u.changed)
	if now >= u.refreshAt {
		u.refreshAt = now + exchange.RefreshInterval - refreshSlack
		u.sendMembers(transport.Unreliable, routes, routes.Members)
	}
}

func (u *uplink) sendMembers(channel transport.Channel, routes *voicewire.Routes, members []voicewire.Member) {
	for len(members) > 0 {
		count := voicewire.FitMembers(members)
		u.message = voicewire.Routes{Version: routes.Version, Channels: routes.Channels, Members: members[:count]}
		_, data := u.encoder.Encode(&u.message)
		u.host.Send(transport.ServerPeer, channel, data)
		members = members[count:]
	}
}

func (u *uplink) isUp() bool { return u.registered }

func (u *uplink) close() {
	u.config.Exchange.SetRelay(wire.VoiceRelay{})
	u.host.Close()
}
