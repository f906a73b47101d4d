package wire

import (
	"errors"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/common/names"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/events"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// MaxEvents is how many events one message holds. Even with the longest names, the message fits the reliable channel.
const MaxEvents = 32

// KillDistances is the precision of the distance in a Killed event.
const KillDistances geom.Grid = 10

// An Event is something that a client must receive exactly once. The table of package events says
// which fields each kind has.
type Event struct {
	// Kind is, for one of a game's events, its number in the simulation.
	Kind          schema.EventKind
	Tick          sim.Tick
	Actor, Target sim.ID
	// Amount is a damage, a radius in centimetres, a kill's distance in decimetres, or the team in Joined and in a
	// game's event.
	Amount   uint16
	Zone     sim.Zone
	Cause    sim.Cause
	Weapon   uint8
	Position geom.Vec3
	// Words are the arguments of a game's event.
	Words [decl.EventWords]uint32
	// Name and Cosmetics come with Joined only.
	Name, Cosmetics string
}

// NewEvent returns what to send for an event of the simulation, whose kind must be one that is sent.
func NewEvent(tick sim.Tick, e *sim.Event) Event {
	spec := events.BySim(e.Kind)
	event := Event{
		Kind: spec.Wire, Tick: tick, Actor: e.Actor, Target: e.Target, Amount: e.Damage, Zone: e.Zone, Cause: e.Cause, Weapon: e.Weapon, Position: e.From,
	}
	switch {
	case spec.HasRadius:
		event.Amount = uint16(geom.Centimetres.Index(e.DistanceM))
	case spec.Kind == events.Killed: // the distance is not for everyone
		event.Amount = 0
	case spec.Kind == events.GameEvent:
		event.Kind = schema.EventKind(e.Kind)
		event.Amount = uint16(e.Team)
		event.Words = e.Words
	}
	return event
}

// IsGames reports whether the event is one of a game's own.
func (e *Event) IsGames() bool { return events.ByWire(e.Kind).Kind == events.GameEvent }

// Anonymous returns one of a game's events with nothing of its source, for a client that may not know of that.
func (e *Event) Anonymous() Event { return Event{Kind: e.Kind, Tick: e.Tick, Words: e.Words} }

// ForGame returns a received event as the game gets it. It reports false if neither the engine nor the declaration has
// its kind.
func (e *Event) ForGame(game *decl.Game) (event events.Event, ok bool) {
	if e.IsGames() {
		return events.OfGame(game, &sim.Event{
			Kind: sim.EventKind(e.Kind), Actor: e.Actor, Target: e.Target, From: e.Position, Team: sim.Team(e.Amount), Words: e.Words,
		})
	}
	spec := events.ByWire(e.Kind)
	event = events.Event{Kind: spec.Kind, Actor: e.Actor, Target: e.Target, Zone: e.Zone, Cause: e.Cause, Weapon: e.Weapon, From: e.Position, Name: e.Name}
	if spec.HasDamage {
		event.Damage = int(e.Amount)
	}
	if spec.HasRadius {
		event.RadiusM = geom.Centimetres.Value(int32(e.Amount))
	}
	if spec.Kind == events.Killed {
		event.DistanceM = KillDistances.Value(int32(e.Amount))
	}
	return event, spec.IsSent()
}

// isPositioned reports whether the event is one of a game's that says where it happened.
func (e *Event) isPositioned() bool { return e.IsGames() && e.Position != geom.Vec3{} }

func (e *Event) hasPosition() bool { return events.ByWire(e.Kind).HasPosition || e.isPositioned() }

// sentWords returns the arguments without the zeros at their end.
func (e *Event) sentWords() []uint32 {
	words := e.Words[:]
	for len(words) > 0 && words[len(words)-1] == 0 {
		words = words[:len(words)-1]
	}
	return words
}

// Bytes returns what the event adds to a message, apart from the texts of a Joined.
func (e *Event) Bytes() int {
	const eventBytes, positionBytes = 20, 12
	size := eventBytes + 4*len(e.sentWords())
	if e.hasPosition() {
		size += positionBytes
	}
	return size
}

// check says what is wrong with the numbers of a received event, if anything.
func (e *Event) check() error {
	hasTeam := e.Kind == schema.EventKindJoined || e.IsGames()
	switch {
	case e.IsGames() && e.Target.Slot() >= sim.MaxPlayers:
		return errors.New("an event names an owner who cannot exist")
	case e.Actor.Slot() >= sim.MaxPlayers && (!e.IsGames() || e.Actor.IsPlayer()):
		return errors.New("an event names a slot that does not exist")
	case e.Zone > sim.Limb || e.Cause > sim.LastCause || hasTeam && e.Amount > uint16(sim.Solo):
		return errors.New("an event names a zone, a cause or a team that does not exist")
	}
	return nil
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
	words := m.buildWords(b)
	schema.EventsStartEventsVector(b, len(m.Events))
	for _, event := range slices.Backward(m.Events) {
		schema.CreateEvent(b, uint32(event.Tick), uint32(event.Actor), uint32(event.Target), event.Amount, event.Kind, byte(event.Zone),
			byte(event.Cause), event.Weapon, byte(len(event.sentWords())), event.isPositioned())
	}
	vector := b.EndVector(len(m.Events))
	schema.EventsStart(b)
	schema.EventsAddEvents(b, vector)
	schema.EventsAddNames(b, playerNames)
	schema.EventsAddPositions(b, positions)
	schema.EventsAddCosmetics(b, cosmetics)
	schema.EventsAddWords(b, words)
	return schema.EventsEnd(b)
}

// buildWords makes the list of all the events' arguments, or gives zero if there are none.
func (m *Events) buildWords(b *flatbuffers.Builder) flatbuffers.UOffsetT {
	count := 0
	for i := range m.Events {
		count += len(m.Events[i].sentWords())
	}
	if count == 0 {
		return 0
	}
	schema.EventsStartWordsVector(b, count)
	for i := range slices.Backward(m.Events) {
		for _, word := range slices.Backward(m.Events[i].sentWords()) {
			b.PrependUint32(word)
		}
	}
	return b.EndVector(count)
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
	var named, positioned, words int
	var position schema.Position
	var e schema.Event
	for i := range t.EventsLength() {
		t.Events(&e, i)
		event := Event{
			Kind: e.Kind(), Tick: sim.Tick(e.Tick()), Actor: sim.ID(e.Actor()), Target: sim.ID(e.Target()), Amount: e.Amount(),
			Zone: sim.Zone(e.Zone()), Cause: sim.Cause(e.Cause()), Weapon: e.Weapon(),
		}
		if err := event.check(); err != nil {
			return err
		}
		if count := int(e.WordCount()); count > len(event.Words) || words+count > t.WordsLength() {
			return errors.New("an event has too many arguments, or lacks them")
		}
		for word := range e.WordCount() {
			event.Words[word] = t.Words(words)
			words++
		}
		if event.Kind == schema.EventKindJoined {
			if named == t.NamesLength() || named == t.CosmeticsLength() {
				return errors.New("a player joins without a name")
			}
			event.Name, event.Cosmetics = displayable(t.Names(named), names.MaxBytes), displayable(t.Cosmetics(named), MaxCosmeticsBytes)
			named++
		}
		if event.hasPosition() || event.IsGames() && e.Positioned() {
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
