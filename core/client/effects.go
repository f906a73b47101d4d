package client

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/events"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

const (
	// graceTicks is how many ticks apart a predicted effect and the server's event may be and still match, as after a
	// late input.
	graceTicks = 6
	// sameExplosionM is how far apart a predicted explosion and the server's may be and still match.
	sameExplosionM = 3
	// maxEffects is how many effects may await confirmation. It is far more than any weapon causes in a second.
	maxEffects = 512
)

// An effect is a predicted event that the game has been shown, and that the server has yet to confirm.
type effect struct {
	number   uint32
	kind     EventKind
	tick     sim.Tick
	position geom.Vec3
	// Only for a PredictedHit: who was hit, the tick of the Shot, and how old the oldest snapshot that was drawn was.
	target   sim.ID
	fired    sim.Tick
	lagTicks int
}

// pendingEffects shows the local player's predicted events at once, and follows each with exactly one verdict:
// Confirmed or Cancelled.
type pendingEffects struct {
	events *eventQueue
	stats  *Stats
	local  sim.ID

	pending []effect
	// lastNumber is the number of the newest effect.
	lastNumber uint32
	// shots is the local player's count of bullets in the last snapshot that was checked.
	shots uint8

	// Events and snapshots travel apart, so each snapshot says how many events had been sent by its tick. Once received
	// reaches awaitedCount, every event up to awaitedTick has come. Both counts wrap.
	received, awaitedCount uint16
	awaitedTick            sim.Tick
	awaiting               bool
	// heardUntil is the newest tick of which every event has come.
	heardUntil sim.Tick
	casualties casualties
}

func (p *pendingEffects) start(world *sim.World, local sim.ID, first *snapshot.Snapshot) {
	p.casualties.start(world.Declaration())
	p.local = local
	p.shots = first.Local.Shots
	p.heardUntil = first.Tick
}

// reset cancels all effects and forgets the match. The numbering of effects and the count of events go on.
func (p *pendingEffects) reset() {
	p.cancelAll()
	*p = pendingEffects{events: p.events, stats: p.stats, lastNumber: p.lastNumber, received: p.received}
}

// show tells the game of a predicted event other than a Shot, if it is of a kind that is shown before it is confirmed.
func (p *pendingEffects) show(tick sim.Tick, e sim.Event) {
	spec := events.BySim(e.Kind)
	// A correction can delay an explosion that was already shown, so that it is predicted a second time.
	repeated := spec.Kind == Exploded && p.find(Exploded, tick, e.From) >= 0
	if spec.Predicted && !repeated {
		p.add(tick, spec.Effect(&e))
	}
}

// showShot tells the game of a predicted Shot.
func (p *pendingEffects) showShot(tick sim.Tick, shot Event) {
	p.stats.Shots++
	p.add(tick, shot)
}

// showHit tells the game of a PredictedHit by the shot of the tick fired.
func (p *pendingEffects) showHit(tick, fired sim.Tick, lagTicks int, hit Event) {
	p.add(tick, hit)
	e := &p.pending[len(p.pending)-1]
	e.fired = fired
	e.lagTicks = lagTicks
}

func (p *pendingEffects) add(tick sim.Tick, event Event) {
	if len(p.pending) == maxEffects {
		p.resolve(0, Cancelled)
	}
	event.Actor = p.local
	event.Effect = p.nextNumber()
	p.pending = append(p.pending, effect{number: event.Effect, kind: event.Kind, tick: tick, position: event.From, target: event.Target})
	p.events.add(event)
}

func (p *pendingEffects) nextNumber() uint32 {
	p.lastNumber = max(p.lastNumber+1, 1) // zero is reserved for "no effect"
	return p.lastNumber
}

// resolve confirms or cancels the pending effect at an index.
func (p *pendingEffects) resolve(index int, verdict EventKind) {
	e := p.pending[index]
	p.pending = slices.Delete(p.pending, index, index+1)
	p.events.add(Event{Kind: verdict, Actor: p.local, Effect: e.number, Of: e.kind})
}

// find returns the index of the pending effect that is the same as an event, or -1.
func (p *pendingEffects) find(kind EventKind, tick sim.Tick, position geom.Vec3) int {
	return slices.IndexFunc(p.pending, func(e effect) bool {
		late := tick.Since(e.tick)
		return e.kind == kind && max(late, -late) <= graceTicks && (kind != Exploded || e.position.Sub(position).Within(sameExplosionM))
	})
}

// confirm takes an event from the server, and confirms the effect that predicted it, if any. It reports whether the
// game has been shown the event already. A Hit never has, as only the server knows its damage.
func (p *pendingEffects) confirm(tick sim.Tick, event *Event) (shown bool) {
	p.casualties.observe(tick, event)
	if event.Actor != p.local {
		return false
	}
	if event.Kind == Hit {
		if event.Cause == sim.ByBullet || event.Cause == sim.ByMelee { // other damage in the same tick says nothing of the bullet
			p.confirmHit(tick, event.Target)
		}
		return false
	}
	index := p.find(event.Kind, tick, event.From)
	if index >= 0 {
		p.resolve(index, Confirmed)
	}
	return index >= 0
}

func (p *pendingEffects) confirmHit(tick sim.Tick, target sim.ID) {
	index := slices.IndexFunc(p.pending, func(e effect) bool { return e.kind == PredictedHit && e.tick == tick && e.target == target })
	if index >= 0 {
		p.stats.HitsSeen++
		p.stats.HitsConfirmed++
		p.resolve(index, Confirmed)
	}
}

// confirmShots resolves the Shot effects by a snapshot's count of the local player's bullets, as the server sends no
// event for them. It returns how many more the server has fired than were shown.
func (p *pendingEffects) confirmShots(tick sim.Tick, shots uint8) (unshown uint8) {
	for i := 0; i < len(p.pending); {
		switch e := &p.pending[i]; {
		case e.kind != Shot || e.tick.Since(tick) > 0:
			i++
		case p.shots != shots:
			p.shots++
			p.resolve(i, Confirmed)
		case tick.Since(e.tick) >= graceTicks:
			p.resolve(i, Cancelled)
		default:
			i++
		}
	}
	unshown = shots - p.shots
	p.shots = shots
	return unshown
}

// expectEvents takes a snapshot's count of the events that had been sent by its tick.
func (p *pendingEffects) expectEvents(tick sim.Tick, sent uint16) {
	// An earlier count is kept until it is reached, or a backlog of events would put off every verdict.
	if !p.awaiting || int16(p.received-sent) >= 0 {
		p.awaitedTick = tick
		p.awaitedCount = sent
		p.awaiting = true
	}
	p.cancelOverdue()
}

// countEvents counts a batch of events from the server. Call it after passing each of them to confirm.
func (p *pendingEffects) countEvents(count int) {
	p.received += uint16(count)
	p.cancelOverdue()
}

// cancelOverdue cancels the effects whose confirmation would have come by now.
func (p *pendingEffects) cancelOverdue() {
	if !p.awaiting || int16(p.received-p.awaitedCount) < 0 {
		return
	}
	p.awaiting = false
	p.heardUntil = p.awaitedTick
	for i := 0; i < len(p.pending); {
		e := &p.pending[i]
		if age := p.awaitedTick.Since(e.tick); e.kind == Shot || age < 0 || age < graceTicks && e.kind != PredictedHit {
			i++
			continue
		}
		// The bullets of a tick are all fired before any lands, so a shooter who dies in that tick has still fired.
		switch {
		case e.kind != PredictedHit:
		case p.casualties.wasOut(e.target, e.tick.Add(-e.lagTicks), e.tick) || p.casualties.wasOut(p.local, e.fired.Add(-e.lagTicks), e.fired-1):
			p.stats.HitsOnTheDead++
		default:
			p.stats.HitsSeen++
		}
		p.resolve(i, Cancelled)
	}
}

func (p *pendingEffects) cancelAll() {
	for len(p.pending) > 0 {
		p.resolve(0, Cancelled)
	}
}
