package wire

import (
	"errors"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// MaxEvents is how many events one message holds.
const MaxEvents = 128

// An Event is something that a client must hear of exactly once.
type Event struct {
	Kind          schema.EventKind
	Tick          sim.Tick
	Actor, Target sim.ID
	// Amount is the damage of a Hit, or the team in Joined.
	Amount uint16
	// Name comes with Joined only.
	Name string
}

// Events is a batch of events, in the order in which they happened.
type Events struct{ Events []Event }

func (*Events) header() (schema.Kind, transport.Channel) {
	return schema.KindEvents, transport.Reliable
}

func (m *Events) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	e.offsets = e.offsets[:0]
	for _, event := range m.Events {
		if event.Kind == schema.EventKindJoined {
			e.offsets = append(e.offsets, b.CreateString(event.Name))
		}
	}
	var names flatbuffers.UOffsetT // zero leaves the field out
	if len(e.offsets) > 0 {
		names = b.CreateVectorOfTables(e.offsets)
	}
	schema.EventsStartEventsVector(b, len(m.Events))
	for _, event := range slices.Backward(m.Events) {
		schema.CreateEvent(b, uint32(event.Tick), uint32(event.Actor), uint32(event.Target), event.Amount, event.Kind)
	}
	events := b.EndVector(len(m.Events))
	schema.EventsStart(b)
	schema.EventsAddEvents(b, events)
	schema.EventsAddNames(b, names)
	return schema.EventsEnd(b)
}

func (m *Events) read(body []byte) error {
	var t schema.Events
	t.Init(schema.Root(body))
	if err := checkLimit("events", t.EventsLength(), MaxEvents); err != nil {
		return err
	}
	m.Events = m.Events[:0]
	named := 0
	var e schema.Event
	for i := range t.EventsLength() {
		t.Events(&e, i)
		event := Event{Kind: e.Kind(), Tick: sim.Tick(e.Tick()), Actor: sim.ID(e.Actor()), Target: sim.ID(e.Target()), Amount: e.Amount()}
		if max(event.Actor.Slot(), event.Target.Slot()) >= sim.MaxPlayers {
			return errors.New("an event names a slot that does not exist")
		}
		if event.Kind == schema.EventKindJoined {
			if named == t.NamesLength() {
				return errors.New("a player joins without a name")
			}
			event.Name = displayable(t.Names(named), MaxNameBytes)
			named++
		}
		m.Events = append(m.Events, event)
	}
	return nil
}
