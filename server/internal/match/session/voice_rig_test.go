//go:build cgo

package session_test

import (
	"fmt"
	"log/slog"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
	chat "github.com/salient-net/salient/core/voice"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/internal/voice"
	"github.com/salient-net/salient/server/internal/voice/exchange"
	"github.com/salient-net/salient/server/internal/voice/voicetest"
)

// A voiceMatch is a match with a voice relay. Each player's connection to it is a tap, which keeps every message.
type voiceMatch struct {
	*match
	exchange    *exchange.Exchange
	relaySocket *netsim.Socket
	services    []*voice.Service
	taps        []*voicetest.Tap
	// muted is the identity that moderation has muted.
	muted string
	// remarks counts the calls of whoHears, and seq the frames.
	remarks int
	seq     uint16
	// eachStep, if set, runs before the services.
	eachStep func()
}

// newVoiceMatch has no relay yet.
func newVoiceMatch(t *testing.T, s setup) *voiceMatch {
	v := &voiceMatch{exchange: exchange.New(sim.DefaultPlayers)}
	configure := s.configure
	s.configure = func(c *session.Config) {
		if configure != nil {
			configure(c)
		}
		c.Voice = v.exchange
		c.Moderation.FindMute = func(identity string) (string, bool) { return "muted", identity == v.muted }
	}
	v.match = newMatch(t, s)
	v.relaySocket = v.socket.Sibling()
	return v
}

func (v *voiceMatch) keep(service *voice.Service) *voice.Service {
	v.t.Cleanup(service.Close)
	v.services = append(v.services, service)
	return service
}

// An openSocket outlasts the relay that uses it, as a port does.
type openSocket struct{ transport.Socket }

func (openSocket) Close() error { return nil }

func (v *voiceMatch) startRelay(config voice.RelayConfig) *voice.Service {
	config.Listen = func() (transport.Socket, error) { return openSocket{v.relaySocket}, nil }
	config.MaxClients = sim.DefaultPlayers
	config.Random = v.random
	config.Log = slog.New(slog.DiscardHandler)
	return v.keep(voice.NewRelay(config))
}

const voiceCredential = "a-credential-of-32-bytes-or-so!!"

// startSeparateRelay also starts the uplink to it.
func (v *voiceMatch) startSeparateRelay(link netsim.Conditions) {
	dial := func() (voice.Destination, error) {
		to := v.relaySocket.Addr()
		return voice.Destination{Socket: netsim.Impair(v.network.Listen(), link, v.random.Uint64()), Addr: to, Public: wire.VoiceRelay{Port: to.Port()}}, nil
	}
	v.keep(voice.NewUplink(voice.UplinkConfig{Dial: dial, Credential: voiceCredential, Exchange: v.exchange, Random: v.random, Log: slog.New(slog.DiscardHandler)}))
	v.startRelay(voice.RelayConfig{Credential: voiceCredential, MaxServers: 1})
}

// tappedMatch has a built-in relay, and some players who are connected to it. With two teams, the even ones are in the
// first. All stand within 8 m of each other.
func tappedMatch(t *testing.T, s setup, players int) *voiceMatch {
	v := newVoiceMatch(t, s)
	v.startRelay(voice.RelayConfig{Exchange: v.exchange, Public: wire.VoiceRelay{Port: v.relaySocket.Addr().Port()}})
	v.run(10 * ms)
	for range players {
		v.join(netsim.Conditions{})
	}
	v.run(time.Second)
	for _, p := range v.players {
		v.taps = append(v.taps, voicetest.Join(t, v.network.Listen(), p.conn.VoiceGrant(), v.random))
	}
	v.run(2 * time.Second)
	v.gather()
	return v
}

func (v *voiceMatch) gather() {
	for i := range v.players {
		v.place(i, float32(i))
	}
	v.run(600 * ms)
}

func (v *voiceMatch) place(player int, x float32) {
	v.t.Helper()
	check(v.t, v.server.Teleport(v.players[player].ID(), geom.V(x, 0, 50)))
}

func (v *voiceMatch) kill(player int) {
	v.server.Order(sim.Command{Kind: sim.Damage, Entity: v.players[player].ID(), Amount: 999})
}

func (v *voiceMatch) run(d time.Duration) {
	for end := v.now + d; v.now < end; {
		v.step()
		if v.eachStep != nil {
			v.eachStep()
		}
		for _, tap := range v.taps {
			tap.Step(v.now)
		}
		for _, service := range v.services {
			service.Step(v.now)
		}
	}
}

// whoHears has a player say something new, whether or not they may, from the next tick on. It searches every message
// that each player has ever had from the relay, and returns those who have any of it. Each of those must have all of
// it.
func (v *voiceMatch) whoHears(speaker int, channel uint8) (listeners []int) {
	v.t.Helper()
	const frames = 5
	v.remarks++
	remark := fmt.Sprintf("remark %d.", v.remarks)
	v.run(18 * ms)
	for range frames {
		v.seq++
		v.taps[speaker].Say(channel, v.seq, voicetest.Packet(remark))
		v.run(chat.FrameInterval)
	}
	v.run(40 * ms)
	for i, tap := range v.taps {
		if count := tap.Count(remark); count > 0 {
			listeners = append(listeners, i)
			if count != frames {
				v.t.Errorf("player %d has %d of the %d frames", i, count, frames)
			}
		}
	}
	return listeners
}

func (v *voiceMatch) wantHeard(speaker int, channel uint8, want ...int) {
	v.t.Helper()
	if got := v.whoHears(speaker, channel); !slices.Equal(got, want) {
		v.t.Errorf("player %d on channel %d is heard by %v, and should be by %v", speaker, channel, got, want)
	}
}

// wantChannels checks what a player is told. A name has a ! if they may not talk, and a + if only the dead hear them.
func (v *voiceMatch) wantChannels(player int, want ...string) {
	v.t.Helper()
	var got []string
	for _, c := range v.players[player].Voice().Channels {
		switch {
		case !c.Talk:
			c.Name += "!"
		case c.DeadOnly:
			c.Name += "+"
		}
		got = append(got, c.Name)
	}
	if !slices.Equal(got, want) {
		v.t.Errorf("player %d has the channels %v, and should have %v", player, got, want)
	}
}

// newClient returns a real voice client on the match's network.
func (v *voiceMatch) newClient(link netsim.Conditions) *chat.Client {
	c := chat.NewClient(chat.Options{
		Link: link, LinkSeed: v.random.Uint64(), Random: v.random,
		Open: func(netip.AddrPort) (transport.Socket, error) { return v.network.Listen(), nil },
	})
	v.t.Cleanup(c.Close)
	return c
}

func (v *voiceMatch) allArePlaying() bool {
	return !slices.ContainsFunc(v.players, func(p *player) bool { return p.State() != client.Playing })
}
