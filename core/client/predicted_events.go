package client

import (
	"cmp"
	"slices"

	"github.com/salient-net/salient/core/netcode/events"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// maxShiftTicks is how many ticks apart two of a game's events may be and still be the same one. Lost inputs put off
// whatever they would have caused.
const maxShiftTicks = sim.TickRate / 2

// predictedEvents gives the game each of its own predicted events once. One event turns up many times: when its tick is
// first predicted, in each rollback, and from the server, perhaps each time in another tick. So it keeps a record of
// each that the game has been given, and matches what turns up against those. If in doubt it shows nothing early: the
// server's event is shown unless it confirms a record.
type predictedEvents struct {
	world  *sim.World
	local  sim.ID
	events *eventQueue
	// effects numbers the records, and knows how far the server's events have come.
	effects *pendingEffects

	records []eventRecord
}

// An eventRecord is a GameEvent that the game has been given.
type eventRecord struct {
	event Event
	// tick is where the prediction last had it or, once settled, where the server did.
	tick sim.Tick
	// settled is set once the server's event has come. The record stays until no rollback can repeat it.
	settled bool
	place   recordPlace
}

// A recordPlace says whether the prediction has the event of a record.
type recordPlace uint8

const (
	// inPrediction means that it has, so any other such event is a new one.
	inPrediction recordPlace = iota
	// missing means that it has not, so the next such event that it makes is this one.
	missing
	// unconfirmed is used during a rollback, for an event before the base whose confirmation may be on its way.
	unconfirmed
)

// observe takes the events of a predicted tick, and the frames before and after it.
func (p *predictedEvents) observe(before, after *sim.Frame, happened []sim.Event) {
	for i := range happened {
		event, ok := events.OfGame(p.world.Declaration(), &happened[i])
		if !ok || !p.isShownEarly(before, after, &event) {
			continue
		}
		if r := p.match(after.Tick, &event, func(r *eventRecord) bool { return r.place != inPrediction }); r != nil {
			r.place = inPrediction
			if !r.settled {
				r.tick = after.Tick
			}
			continue
		}
		if len(p.records) < maxEffects { // beyond that the game gets the server's event
			event.Effect = p.effects.nextNumber()
			p.records = append(p.records, eventRecord{event: event, tick: after.Tick})
			p.events.add(event)
		}
	}
}

// isShownEarly reports whether a predicted event is the local player's, or that of an entity which is drawn predicted,
// and whether the server will send it.
func (p *predictedEvents) isShownEarly(before, after *sim.Frame, e *Event) bool {
	player, audience := localPlayer(after), e.Declared.Audience
	if !e.Declared.Predicted || audience == decl.Server {
		return false
	}
	if e.Actor.IsPlayer() {
		return e.Actor == p.local
	}
	source := cmp.Or(after.Entity(e.Actor), before.Entity(e.Actor))
	isTold := audience > decl.Team || e.Target == p.local || audience == decl.Team && e.Team.Allied(player.Team)
	return isTold && source != nil && sim.Internal.IsPredicted(p.world, p.local, player, source)
}

// match returns the record nearest in time that is eligible and the same as an event, or nil.
func (p *predictedEvents) match(tick sim.Tick, e *Event, eligible func(*eventRecord) bool) (best *eventRecord) {
	bestShift := maxShiftTicks + 1
	for i := range p.records {
		r := &p.records[i]
		if shift := max(tick.Since(r.tick), r.tick.Since(tick)); shift < bestShift && eligible(r) && isSameEvent(&r.event, e) {
			best, bestShift = r, shift
		}
	}
	return best
}

// isSameEvent compares two events but for their floats and angles, which differ after the slightest misprediction. If
// any other argument differs, such as who was struck, the game must learn of both.
func isSameEvent(a, b *Event) bool {
	if a.Number != b.Number || !isSameID(a.Actor, b.Actor) {
		return false
	}
	for i := range a.Declared.Arguments.Fields {
		f := &a.Declared.Arguments.Fields[i]
		if f.Type.IsFloat() || f.Type == decl.Angle {
			continue
		}
		for part := range f.Parts() {
			x, y := f.Bits(a.Words[:], part), f.Bits(b.Words[:], part)
			if x != y && (f.Type != decl.ID || !isSameID(sim.ID(x), sim.ID(y))) {
				return false
			}
		}
	}
	return true
}

// isSameID lets the provisional id of a predicted entity stand for any entity's.
func isSameID(a, b sim.ID) bool {
	return a == b || !a.IsPlayer() && !b.IsPlayer() && (a.Provisional() || b.Provisional())
}

// beginRollback says that the ticks after from are about to be predicted again. base is the snapshot that the
// prediction starts from.
func (p *predictedEvents) beginRollback(base, from sim.Tick) {
	p.forgetSettled(base)
	for i := range p.records {
		switch r := &p.records[i]; {
		case r.tick.Since(from) > 0 || r.tick.Since(base) <= 0 && r.tick.Since(p.effects.heardUntil) <= 0:
			r.place = missing
		case r.tick.Since(base) <= 0:
			r.place = unconfirmed
		}
	}
}

func (p *predictedEvents) endRollback() {
	for i := range p.records {
		if r := &p.records[i]; r.place == unconfirmed {
			r.place = inPrediction
		}
	}
}

// confirm takes an event from the server, and reports whether the game has been given it already.
func (p *predictedEvents) confirm(tick sim.Tick, e *Event) (shown bool) {
	if r := p.match(tick, e, func(r *eventRecord) bool { return !r.settled }); r != nil {
		r.settled = true
		r.tick = tick
		verdict := *e
		verdict.Effect = r.event.Effect
		p.resolve(verdict, Confirmed)
		return true
	}
	// The event may have overtaken its snapshot, and then a rollback from an older one may yet make it.
	canBePredicted := e.Declared.Predicted && (e.Actor == p.local || !e.Actor.IsPlayer())
	if canBePredicted && len(p.records) < maxEffects {
		p.records = append(p.records, eventRecord{event: *e, tick: tick, settled: true, place: missing})
	}
	return false
}

// expire follows each snapshot's rollback. It cancels the events whose confirmation would have come by now.
func (p *predictedEvents) expire(base sim.Tick) {
	p.forgetSettled(base)
	p.records = slices.DeleteFunc(p.records, func(r eventRecord) bool {
		overdue := !r.settled && p.effects.heardUntil.Since(r.tick) >= graceTicks
		if overdue {
			p.resolve(r.event, Cancelled)
		}
		return overdue
	})
}

func (p *predictedEvents) forgetSettled(base sim.Tick) {
	p.records = slices.DeleteFunc(p.records, func(r eventRecord) bool { return r.settled && r.tick.Since(base) <= 0 })
}

func (p *predictedEvents) cancelAll() {
	for i := range p.records {
		if r := &p.records[i]; !r.settled {
			p.resolve(r.event, Cancelled)
		}
	}
	p.records = p.records[:0]
}

func (p *predictedEvents) resolve(e Event, verdict EventKind) {
	e.Kind = verdict
	e.Of = GameEvent
	p.events.add(e)
}
