package wire

import (
	"errors"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/events"
	"github.com/salient-net/salient/core/netcode/names"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// MaxEvents is how many events one message holds. Even with the longest names, the message fits the reliable channel.
const MaxEvents = 32

// An Event is something that a client must receive exactly once. The table of package events says
// which fields each kind has.
type Event struct {
	Kind          schema.EventKind
	Tick          sim.Tick
	Actor, Target sim.ID
	// Amount is a damage, a radius in centimetres, or the team in Joined.
	Amount   uint16
	Zone     sim.Zone
	Position geom.Vec3
	// Name and Cosmetics come with Joined only.
	Name, Cosmetics string
}

// NewEvent returns what to send for an event of the simulation, whose kind must be one that is sent.
func NewEvent(tick sim.Tick, e *sim.Event) Event {
	spec := events.BySim(e.Kind)
	event := Event{Kind: spec.Wire, Tick: tick, Actor: e.Actor, Target: e.Target, Amount: e.Damage, Zone: e.Zone, Position: e.From}
	if spec.HasRadius {
		event.Amount = uint16(geom.Centimetres.Index(e.DistanceM))
	}
	return event
}

// ForGame returns a received event as the game gets it. It reports false if the kind is unknown.
func (e *Event) ForGame() (event events.Event, ok bool) {
	spec := events.ByWire(e.Kind)
	event = events.Event{Kind: spec.Kind, Actor: e.Actor, Target: e.Target, Zone: e.Zone, From: e.Position, Name: e.Name}
	if spec.HasDamage {
		event.Damage = int(e.Amount)
	}
	if spec.HasRadius {
		event.RadiusM = geom.Centimetres.Value(int32(e.Amount))
	}
	return event, spec.IsSent()
}

func (e *Event) hasPosition() bool { return events.ByWire(e.Kind).HasPosition }

// Events is a batch of events, in the order in which they happened.
type Events struct{ Events []Event }

func (*Events) header() (schema.Kind, transport.Channel) {
	return schema.KindEvents, transport.Reliable
}

func (m *Events) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	playerNames := m.buildTexts(e, func(event *Event) string { return event.Name })
	cosmetics := m.buildTexts(e, func(event *Event) string { return event.Cosmetics })
	positioned := 0
	for _, event := range m.Events {
		if event.hasPosition() {
			positioned++
		}
	}
	var positions flatbuffers.UOffsetT // zero leaves the field out
	if positioned > 0 {
		schema.EventsStartPositionsVector(b, positioned)
		for _, event := range slices.Backward(m.Events) {
			if event.hasPosition() {
				schema.CreatePosition(b, event.Position.X, event.Position.Y, event.Position.Z)
			}
		}
		positions = b.EndVector(positioned)
	}
	schema.EventsStartEventsVector(b, len(m.Events))
	for _, event := range slices.Backward(m.Events) {
		schema.CreateEvent(b, uint32(event.Tick), uint32(event.Actor), uint32(event.Target), event.Amount, event.Kind, byte(event.Zone))
	}
	vector := b.EndVector(len(m.Events))
	schema.EventsStart(b)
	schema.EventsAddEvents(b, vector)
	schema.EventsAddNames(b, playerNames)
	schema.EventsAddPositions(b, positions)
	schema.EventsAddCosmetics(b, cosmetics)
	return schema.EventsEnd(b)
}

// buildTexts makes a list with one text for each Joined event, or gives zero if there is none.
func (m *Events) buildTexts(e *Encoder, text func(*Event) string) flatbuffers.UOffsetT {
	e.offsets = e.offsets[:0]
	for i := range m.Events {
		if event := &m.Events[i]; event.Kind == schema.EventKindJoined {
			e.offsets = append(e.offsets, e.builder.CreateString(text(event)))
		}
	}
	if len(e.offsets) == 0 {
		return 0
	}
	return e.builder.CreateVectorOfTables(e.offsets)
}

func (m *Events) read(body []byte) error {
	var t schema.Events
	t.Init(schema.Root(body))
	if err := checkLimit("events", t.EventsLength(), MaxEvents); err != nil {
		return err
	}
	m.Events = m.Events[:0]
	named, positioned := 0, 0
	var position schema.Position
	var e schema.Event
	for i := range t.EventsLength() {
		t.Events(&e, i)
		event := Event{Kind: e.Kind(), Tick: sim.Tick(e.Tick()), Actor: sim.ID(e.Actor()), Target: sim.ID(e.Target()), Amount: e.Amount(), Zone: sim.Zone(e.Zone())}
		if event.Actor.Slot() >= sim.MaxPlayers {
			return errors.New("an event names a slot that does not exist")
		}
		if event.Zone > sim.Limb || event.Kind == schema.EventKindJoined && event.Amount > uint16(sim.TeamB) {
			return errors.New("an event names a zone or a team that does not exist")
		}
		if event.Kind == schema.EventKindJoined {
			if named == t.NamesLength() || named == t.CosmeticsLength() {
				return errors.New("a player joins without a name")
			}
			event.Name, event.Cosmetics = displayable(t.Names(named), names.MaxBytes), displayable(t.Cosmetics(named), MaxCosmeticsBytes)
			named++
		}
		if event.hasPosition() {
			if positioned == t.PositionsLength() {
				return errors.New("an event happens nowhere")
			}
			t.Positions(&position, positioned)
			event.Position = geom.V(position.X(), position.Y(), position.Z())
			if !event.Position.Within(1e6) {
				return errors.New("an event happens outside any world")
			}
			positioned++
		}
		m.Events = append(m.Events, event)
	}
	return nil
}
