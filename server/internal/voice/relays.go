package voice

import (
	"io"
	"log/slog"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/server/internal/voice/exchange"
	"github.com/salient-net/salient/server/internal/voice/relay"
)

// A RelayConfig describes a relay, built in or separate.
type RelayConfig struct {
	// Listen returns the socket for each start. The service closes it.
	Listen     func() (transport.Socket, error)
	MaxClients int
	// Random is crypto/rand.Reader outside tests.
	Random io.Reader
	Log    *slog.Logger

	// Credential and MaxServers are for a separate relay.
	Credential string
	MaxServers int

	// Exchange is set for a relay that is built into a server. Public has the addresses and the port to give its players.
	Exchange *exchange.Exchange
	Public   wire.VoiceRelay
}

// NewRelay returns the service of a relay. Each start has a new key, and empty rooms.
func NewRelay(config RelayConfig) *Service {
	s := &Service{log: config.Log, hasRelay: true}
	s.open = func() (worker, error) {
		socket, err := config.Listen()
		if err != nil {
			return nil, err
		}
		r, err := relay.Listen(socket, relay.Config{
			Credential: config.Credential, MaxServers: config.MaxServers, MaxClients: config.MaxClients,
			Random: config.Random, Log: config.Log, Counters: &s.totals.Relay,
		})
		switch {
		case err != nil:
			return nil, err
		case config.Exchange == nil:
			return separateRelay{r}, nil
		}
		room := r.OpenRoom()
		public := config.Public
		public.Key = r.Key()
		public.Room = room.ID()
		config.Exchange.SetRelay(public)
		return &builtInRelay{relay: r, room: room, exchange: config.Exchange}, nil
	}
	return s
}

// A separateRelay gets its rooms' routes over the network.
type separateRelay struct{ relay *relay.Relay }

func (w separateRelay) step(now time.Duration) (time.Duration, error) { return w.relay.Step(now), nil }
func (w separateRelay) isUp() bool                                    { return true }
func (w separateRelay) close()                                        { w.relay.Close() }

// A builtInRelay has one room, whose routes come through an exchange.
type builtInRelay struct {
	relay    *relay.Relay
	room     *relay.Room
	exchange *exchange.Exchange
}

func (w *builtInRelay) step(now time.Duration) (time.Duration, error) {
	// The routes come first, so that no frame is forwarded by a right that the last tick took away.
	if routes := w.exchange.Take(); routes != nil {
		w.room.Update(now, routes)
	}
	wait := w.relay.Step(now)
	if kbps, due := w.room.TakeReport(); due {
		w.exchange.SetKbps(kbps)
	}
	return wait, nil
}

func (w *builtInRelay) isUp() bool { return true }

func (w *builtInRelay) close() {
	w.exchange.SetRelay(wire.VoiceRelay{})
	w.relay.Close()
}
