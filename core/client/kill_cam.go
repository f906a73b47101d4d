package client

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// killCamHoldTicks is how long a kill cam goes on after the victim is seen to die. The killer stands still for it, as
// their track ends at the kill.
const killCamHoldTicks = 18

// A KillCam is one rendered frame of the local player's death, as their killer saw it.
type KillCam struct {
	// View has the killer as its ID and its Local, with only what snapshots tell of other players, and their exact aim.
	// Others has the victim, and those whom the victim could see as they died.
	View
	// Progress goes from 0 to 1.
	Progress float32
	// Events has each Shot, Tracer, Impact and Exploded since the last frame. They have no Effect.
	Events []Event
}

// A killCamPlayer records the past, and plays it back beside the track that the server sends of a killer.
type killCamPlayer struct {
	enabled bool
	past    past
	wounds  wounds
	// diedAt is the tick of the local player's last death.
	diedAt sim.Tick
	// pieces is what has come of the track that header describes.
	header wire.KillCam
	pieces []byte
	// playback is nil unless a kill cam is playing.
	playback *killCamPlayback
}

// A killCamPlayback is one kill cam. Its times are in ticks after the kill, by the killer's clock. The killer saw
// everyone else lagTicks in the past, so they are shown that much behind.
type killCamPlayback struct {
	world          *sim.World
	past           *past
	killer, victim sim.ID
	track          []snapshot.TrackPoint
	lagTicks       int
	startedAt      time.Duration
	// shown has the other players who may be shown, in slot order, and still the entities that the past does not keep.
	shown []sim.ID
	still []sim.Entity

	// nextPoint is the first point of the track that has not been reached, and reached the last tick of the others.
	nextPoint int
	reached   sim.Tick
	drawn     drawnFrame
	events    eventQueue
	tracers   tracerTracker
	walls     wallProbe
	frame     KillCam
}

// record takes a snapshot that is newer than all before it.
func (k *killCamPlayer) record(world *sim.World, s *snapshot.Snapshot) {
	k.past.record(world, s)
	if k.playback == nil { // it may be playing a wound's past
		k.wounds.keep(&k.past, s)
	}
}

// recordEvent takes one of the server's events. local is the client's own player.
func (k *killCamPlayer) recordEvent(tick sim.Tick, e *Event, local sim.ID) {
	switch {
	case e.Kind == Exploded:
		k.past.recordExplosion(tick, e)
	case e.Target != local:
	case e.Kind == Killed:
		k.diedAt = tick
	case e.Kind == Hit && e.Actor != 0 && e.Actor != local && k.playback == nil:
		k.wounds.add(e.Actor, tick)
	}
}

// receive takes a piece of a track. It returns the track once that is whole, or an error if it is malformed.
func (k *killCamPlayer) receive(world *sim.World, m *wire.KillCam) ([]snapshot.TrackPoint, error) {
	if m.Tick != k.header.Tick || m.TrackBytes != k.header.TrackBytes {
		k.pieces = k.pieces[:0]
	}
	k.header = *m
	k.header.Data = nil
	k.pieces = append(k.pieces, m.Data...)
	if len(k.pieces) < m.TrackBytes {
		return nil, nil
	}
	data := k.pieces
	k.pieces = k.pieces[:0]
	return snapshot.DecodeTrack(world, m.Tick, data)
}

// start begins to play a track that has just come, unless the victim has spawned since. newest is the last snapshot.
func (k *killCamPlayer) start(now time.Duration, world *sim.World, track []snapshot.TrackPoint, newest *snapshot.Snapshot, events *eventQueue) {
	hitAt := track[len(track)-1].Tick
	played := cmp.Or(k.wounds.pastOf(k.header.Killer, hitAt), &k.past)
	if !k.enabled || !played.reaches(hitAt) || k.hasSpawned(newest) {
		return
	}
	k.end(events)
	p := &killCamPlayback{
		world: world, past: played, killer: k.header.Killer, victim: sim.NewID(newest.LocalSlot, newest.Local.Generation),
		track: track, lagTicks: k.header.LagTicks, startedAt: now, nextPoint: 1, reached: track[0].Tick.Add(-k.header.LagTicks),
	}
	p.events.lastBullet = math.MaxInt32 // apart from the numbers of live bullets
	for i := range newest.Entities {
		if e := &newest.Entities[i].State; !moves(world, e) {
			p.still = append(p.still, *e)
		}
	}
	p.chooseShown()
	k.playback = p
	events.add(Event{Kind: KillCamStarted, Actor: p.killer, Target: p.victim, Seconds: float32(p.length().Seconds())})
}

// update ends a kill cam that has played out, or whose victim has spawned.
func (k *killCamPlayer) update(now time.Duration, newest *snapshot.Snapshot, events *eventQueue) {
	p := k.playback
	if p != nil && (now-p.startedAt >= p.length() || k.hasSpawned(newest)) {
		k.end(events)
	}
}

// hasSpawned reports whether the local player is alive again in a snapshot.
func (k *killCamPlayer) hasSpawned(s *snapshot.Snapshot) bool {
	return s.Local.Alive() && s.Tick.Since(k.diedAt) > 0
}

func (k *killCamPlayer) end(events *eventQueue) {
	if p := k.playback; p != nil {
		events.add(Event{Kind: KillCamEnded, Actor: p.killer, Target: p.victim})
		k.playback = nil
	}
}

// forget ends any kill cam, and drops all that was recorded.
func (k *killCamPlayer) forget(events *eventQueue) {
	k.end(events)
	k.past = past{}
	k.wounds = wounds{}
}

func (p *killCamPlayback) killedAt() sim.Tick { return p.track[len(p.track)-1].Tick }

func (p *killCamPlayback) length() time.Duration {
	return sim.Duration(int64(p.killedAt().Since(p.track[0].Tick) + p.lagTicks + killCamHoldTicks))
}

// chooseShown lists the victim, their teammates, and the enemies whom they had a clear line to as they died. The client
// also knows of enemies who were only heard, or were about to come round a corner. Those stay hidden.
func (p *killCamPlayback) chooseShown() {
	at := p.past.indexAt(p.killedAt() - 1)
	victim, _ := p.past.nearest(p.victim, at, -1)
	if victim == nil {
		return
	}
	p.drawn.view.Entities = slices.Concat(p.still, p.past.moments[at].entities)
	for _, m := range p.past.moments {
		for i := range m.players {
			id := m.players[i].id
			if id == p.killer || slices.Contains(p.shown, id) {
				continue
			}
			last, _ := p.past.nearest(id, at, -1)
			if id == p.victim || m.players[i].state.Team.Allied(victim.Team) || last != nil && p.canSee(victim, last) {
				p.shown = append(p.shown, id)
			}
		}
	}
	slices.SortFunc(p.shown, func(a, b sim.ID) int { return a.Slot() - b.Slot() })
}

// canSee reports whether no wall and no smoke hides both the head and the middle of another player.
func (p *killCamPlayback) canSee(viewer, other *sim.Player) bool {
	eye, head := p.world.Eye(viewer), p.world.FigureEye(other.Figure())
	for _, point := range [...]geom.Vec3{head, head.Lerp(other.Feet, 0.5)} {
		line := point.Sub(eye)
		if !p.world.Level().Blocked(eye, point) && !p.world.InSmoke(p.drawn.view.Entities, eye, point) &&
			!p.drawn.wallBlocks(p.world, eye, line.Unit(), line.Length()) {
			return true
		}
	}
	return false
}
