package wire

import (
	"errors"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/names"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// MaxEvents is how many events one message holds. That many with the longest names fit the reliable channel.
const MaxEvents = 32

// An Event is something that a client must hear of exactly once.
type Event struct {
	Kind          schema.EventKind
	Tick          sim.Tick
	Actor, Target sim.ID
	// Amount is the damage of a Hit, the team in Joined, or the reach of Exploded in centimetres.
	Amount uint16
	Zone   sim.Zone
	// Place comes with Exploded, Destroyed, Launched and Built only.
	Place geom.Vec3
	// Name and Cosmetics come with Joined only.
	Name, Cosmetics string
}

func (e *Event) placed() bool {
	return e.Kind >= schema.EventKindExploded && e.Kind <= schema.EventKindBuilt
}

// Events is a batch of events, in the order in which they happened.
type Events struct{ Events []Event }

func (*Events) header() (schema.Kind, transport.Channel) {
	return schema.KindEvents, transport.Reliable
}

func (m *Events) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	playerNames := m.buildTexts(e, func(event *Event) string { return event.Name })
	cosmetics := m.buildTexts(e, func(event *Event) string { return event.Cosmetics })
	placed := 0
	for _, event := range m.Events {
		if event.placed() {
			placed++
		}
	}
	var places flatbuffers.UOffsetT // zero leaves the field out
	if placed > 0 {
		schema.EventsStartPlacesVector(b, placed)
		for _, event := range slices.Backward(m.Events) {
			if event.placed() {
				schema.CreatePlace(b, event.Place.X, event.Place.Y, event.Place.Z)
			}
		}
		places = b.EndVector(placed)
	}
	schema.EventsStartEventsVector(b, len(m.Events))
	for _, event := range slices.Backward(m.Events) {
		schema.CreateEvent(b, uint32(event.Tick), uint32(event.Actor), uint32(event.Target), event.Amount, event.Kind, byte(event.Zone))
	}
	events := b.EndVector(len(m.Events))
	schema.EventsStart(b)
	schema.EventsAddEvents(b, events)
	schema.EventsAddNames(b, playerNames)
	schema.EventsAddPlaces(b, places)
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
	named, placed := 0, 0
	var place schema.Place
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
		if event.placed() {
			if placed == t.PlacesLength() {
				return errors.New("an event happens nowhere")
			}
			t.Places(&place, placed)
			event.Place = geom.V(place.X(), place.Y(), place.Z())
			if !event.Place.Within(1e6) {
				return errors.New("an event happens outside any world")
			}
			placed++
		}
		m.Events = append(m.Events, event)
	}
	return nil
}
