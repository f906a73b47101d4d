//go:build cgo

package session_test

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/server/internal/match/journal"
	"github.com/salient-net/salient/server/internal/match/session"
)

// A viewLog is a recorder that keeps the age of slot 0's last view time.
type viewLog struct{ age int }

func (*viewLog) Begin(*sim.World, *sim.Frame, journal.Match) {}
func (*viewLog) End()                                        {}
func (l *viewLog) Tick(_ *sim.Frame, inputs []sim.Input, _ []sim.Command, _ []sim.Event, _ []journal.Entry) {
	l.age = int(inputs[0].ViewTime.Age)
}

// allowedAge returns the age of the view time that the server grants a client whose inputs are all forged.
func allowedAge(t *testing.T, latency time.Duration, forge func(m *wire.Inputs, in *sim.Input)) int {
	var log viewLog
	m := newMatch(t, setup{level: field(t, 20), configure: func(c *session.Config) { c.Recorder = &log }})
	var encoder wire.Encoder
	m.inbound = func(event transport.Event, message wire.Message) bool {
		inputs, ok := message.(*wire.Inputs)
		if ok {
			for i := range inputs.Inputs {
				forge(inputs, &inputs.Inputs[i])
			}
			_, event.Data = encoder.Encode(inputs)
			m.server.Handle(m.now, event)
		}
		return !ok
	}
	m.join(netsim.Conditions{Latency: latency}).hold(client.Controls{})
	m.run(5 * time.Second)
	return log.age
}

func TestHoldingAcksBackGainsNoOlderView(t *testing.T) {
	for _, latency := range []time.Duration{0, 80 * ms} {
		punctual := allowedAge(t, latency, func(_ *wire.Inputs, in *sim.Input) { in.ViewTime.Age = sim.MaxRewind })
		for name, forge := range map[string]func(*wire.Inputs, *sim.Input){
			"300 ms late": func(m *wire.Inputs, in *sim.Input) {
				in.ViewTime.Age = sim.MaxRewind
				m.Ack = m.Tick - 27
			},
			"never": func(m *wire.Inputs, in *sim.Input) {
				in.ViewTime.Age = sim.MaxRewind
				m.HasAck = false
			},
		} {
			// An honest ack is up to one interval old.
			if age := allowedAge(t, latency, forge); age > punctual+3 || age >= sim.MaxRewind-5 {
				t.Errorf("at %v, acking %s allows a view of %d ticks ago, and acking at once %d", latency, name, age, punctual)
			}
		}
	}
}

func TestAViewCannotBeNewerThanTheSnapshotThatWasAcked(t *testing.T) {
	if age := allowedAge(t, 250*ms, func(_ *wire.Inputs, in *sim.Input) { in.ViewTime.Age = 5 }); age < 15 {
		t.Errorf("at 250 ms a view of %d ticks ago was allowed", age)
	}
}

func TestOutagesAndHitchesMakeNoInputImpossible(t *testing.T) {
	m := newMatch(t, setup{level: courtyard(t)})
	m.joinBots(8, typical)
	check(t, m.players[0].SetOthers(client.Predicted))
	for _, outage := range []time.Duration{time.Second, 100 * ms, 200 * ms, 350 * ms, 600 * ms, 3 * time.Second} {
		for i, p := range m.players {
			if i < 6 {
				p.link.SetConditions(netsim.Conditions{Loss: 1})
			} else {
				p.frozen = true
			}
		}
		m.run(outage)
		for _, p := range m.players {
			p.link.SetConditions(typical)
			p.frozen = false
		}
		m.run(2 * time.Second)
	}
	if c := m.server.Counters(); c.ImpossibleInputs != 0 || c.MissingInputs < 8*5*sim.TickRate/2 || c.Players != 8 {
		t.Errorf("%+v", c)
	}
}
