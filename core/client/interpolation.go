package client

import (
	"math"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// pushRangeM is how far beyond contact another player can be and still push the local player, if a moving solid
// displaces the local player first.
const pushRangeM = 0.6

// interpolatedPlayers is the remotePlayers of the mode Interpolated. They are drawn in the past, between two snapshots.
// In the prediction they are only obstacles.
type interpolatedPlayers struct {
	world     *sim.World
	snapshots *snapshot.Decoder
	roster    *roster
	nearby    nearbyCache
	// ids is scratch space.
	ids []sim.ID
}

func (*interpolatedPlayers) wantsRelay() bool { return false }

func (*interpolatedPlayers) predictsAllMotion() bool { return false }

func (*interpolatedPlayers) alwaysRollsBack() bool { return false }

func (*interpolatedPlayers) undrawnRollbackInterval() time.Duration { return 0 }

func (*interpolatedPlayers) addPlayers(_ *sim.Frame, _ *snapshot.Snapshot, ids frameIDs) frameIDs {
	return ids
}

func (*interpolatedPlayers) receiveInput(wire.Relayed, *sim.Frame, frameIDs) (used, changed bool) {
	return false, false
}

// prepareTick puts into a frame those who could push the local player, where the input's ViewTime shows them. The
// server looks for them in the same place.
func (r *interpolatedPlayers) prepareTick(f *sim.Frame, inputs []sim.Input) []sim.Input {
	f.Players = f.Players[:1]
	r.ids = append(r.ids[:0], f.ID(0))
	if seen := r.snapshots.Snapshot(f.Tick.Add(1 - int(inputs[0].ViewTime.Age))); seen != nil {
		r.addObstacles(f, seen)
	}
	sim.Internal.SetPlayerIDs(f, r.ids)
	return inputs
}

func (r *interpolatedPlayers) addObstacles(f *sim.Frame, seen *snapshot.Snapshot) {
	reachM := 2*r.world.Rules().Body.RadiusM + pushRangeM
	feet := localPlayer(f).Feet
	for _, i := range r.nearby.find(seen, feet, reachM) {
		if p := &seen.Players[i].State; p.Feet.Sub(feet).Flat().Within(reachM) {
			f.Players = append(f.Players, *p)
			r.ids = append(r.ids, sim.NewID(seen.Players[i].Slot(), p.Generation))
		}
	}
}

// A nearbyCache has the players on foot near a point in one snapshot. Several ticks in a row search the same snapshot
// from about the same point.
type nearbyCache struct {
	valid   bool
	tick    sim.Tick
	centre  geom.Vec3
	indices []int
}

// find returns the indices in the snapshot of the players within reach of a point, and perhaps of some others.
func (c *nearbyCache) find(seen *snapshot.Snapshot, point geom.Vec3, reachM float32) []int {
	const slackM = 1
	if c.valid && c.tick == seen.Tick && point.Sub(c.centre).Flat().Within(slackM) {
		return c.indices
	}
	*c = nearbyCache{true, seen.Tick, point, c.indices[:0]}
	for i := range seen.Players {
		if p := &seen.Players[i]; p.State.Feet.Sub(point).Flat().Within(reachM+2*slackM) && p.Fresh && p.State.Vehicle == 0 {
			c.indices = append(c.indices, i)
		}
	}
	return c.indices
}

func (r *interpolatedPlayers) draw(c *drawContext) {
	view, snapshots := &c.drawn.view, r.snapshots.Snapshots()
	older := snapshots[c.clock.index]
	newer := snapshots[min(c.clock.index+1, len(snapshots)-1)]
	whole, fraction := math.Modf(c.clock.elapsed)
	view.Tick = older.Tick.Add(int(whole))
	view.Fraction = float32(fraction)

	for i := range c.predicted.newest.Entities {
		if e := &c.predicted.newest.Entities[i]; r.drawsPredicted(c, e, older) {
			c.addPredictedEntity(e)
			interpolateTurrets(&view.Entities[len(view.Entities)-1], older, newer, c.drawn.moment.blend)
		}
	}
	later := entityCursor(newer.Entities)
	c.eachUndrawnEntity(older, func(e *sim.Entity) {
		if !r.isGone(c, e) {
			c.addBlendedEntity(e, later.seek(e.ID))
		}
	})

	if only := c.detail.only; only == 0 {
		for i := range older.Players {
			if p := &older.Players[i]; c.detail.full || c.detail.teammates || r.world.Hostile(view.Local.Team, p.State.Team) {
				r.drawPlayer(c, p, newer)
			}
		}
	} else if only.IsPlayer() {
		if p := older.Player(only.Slot()); p != nil {
			r.drawPlayer(c, p, newer)
		}
	}
}

// interpolateTurrets aims the turrets of a predicted vehicle from the snapshots, as other gunners are not predicted.
func interpolateTurrets(e *sim.Entity, older, newer *snapshot.Snapshot, blend sim.ViewTime) {
	if e.Kind != sim.Vehicle {
		return
	}
	if from, to := older.Entity(e.ID), newer.Entity(e.ID); from != nil && to != nil {
		blend.BlendTurrets(e, from, to)
	}
}

// drawsPredicted reports whether to draw an entity of the prediction from there, and not from the snapshots.
func (r *interpolatedPlayers) drawsPredicted(c *drawContext, e *sim.Entity, older *snapshot.Snapshot) bool {
	switch kind := r.world.Kind(e.Kind); {
	case kind.Motion == decl.Fused || c.isPredicted(e):
		return true
	case kind.Rewound():
		return e.ID.Provisional() && isSimulated(r.world, c.predicted.ids.local(), e)
	default: // what stands still appears as soon as it is known, but its state is in step with the other players
		return kind.State.Words() == 0 || older.Entity(e.ID) == nil
	}
}

// isGone reports whether an entity of the older snapshot, which was not drawn from the prediction, has ended by now.
func (r *interpolatedPlayers) isGone(c *drawContext, e *sim.Entity) bool {
	kind := r.world.Kind(e.Kind)
	if kind.Motion == decl.Fused {
		return e.Owner == c.predicted.ids.local() || e.Timer == 0
	}
	return !kind.Engine && c.isPredicted(e) && c.predicted.newest.Entity(e.ID) == nil
}

// drawPlayer draws a player of the older snapshot.
func (r *interpolatedPlayers) drawPlayer(c *drawContext, p *snapshot.RemotePlayer, newer *snapshot.Snapshot) {
	if later := newer.Player(p.Slot()); p.Fresh && later != nil && later.Fresh {
		r.drawBetween(c, p.Slot(), &p.State, &later.State, c.drawn.moment)
	} else {
		r.drawAcrossGap(c, p.Slot())
	}
}

// drawAcrossGap draws a player whose state one of the two snapshots left out, from the nearest ones that have it.
func (r *interpolatedPlayers) drawAcrossGap(c *drawContext, slot int) {
	snapshots, at := r.snapshots.Snapshots(), c.clock.index
	from := nearestFresh(slot, snapshots, at, -1)
	to := nearestFresh(slot, snapshots, at+1, +1)
	player := func(index int) *sim.Player { return &snapshots[index].Player(slot).State }
	if from < 0 || r.roster.hasLeft(sim.NewID(slot, player(from).Generation)) {
		return
	}
	ticksSince := func(index int) float64 {
		return float64(snapshots[at].Tick.Since(snapshots[index].Tick)) + c.clock.elapsed
	}
	hostile := r.world.Hostile(c.drawn.view.Local.Team, player(from).Team)
	if to < 0 {
		last := *player(from)
		// Velocity gives the better guess, but the server could not rebuild that for a shot. So enemies are
		// extrapolated from their last two states.
		if !hostile {
			last = extrapolated(&last, ticksSince(from))
		} else if earlier := nearestFresh(slot, snapshots, from-1, -1); earlier >= 0 {
			from, to = earlier, from
		}
		if to < 0 {
			r.drawBetween(c, slot, &last, &last, snapshotBlend{older: snapshots[from].Tick})
			return
		}
	}
	span := snapshots[to].Tick.Since(snapshots[from].Tick)
	if hostile && span > sim.MaxViewSpan { // no view time can name such a blend, so a shot at it would miss
		r.drawBetween(c, slot, player(to), player(to), snapshotBlend{older: snapshots[to].Tick})
		return
	}
	share := min(ticksSince(from), float64(span+sim.MaxExtrapolation)) / float64(span)
	blend := sim.ViewTime{Span: uint8(span), Blend: uint16(sim.FullBlend * share)}
	r.drawBetween(c, slot, player(from), player(to), snapshotBlend{snapshots[from].Tick, blend})
}

// drawBetween draws a player at a moment between two of their states, or a little past the second.
func (r *interpolatedPlayers) drawBetween(c *drawContext, slot int, from, to *sim.Player, moment snapshotBlend) {
	// Getting in or out of a seat moves a player at once, which must not be extrapolated. A death may hide that they
	// did both.
	if from.Vehicle != to.Vehicle || from.Seat != to.Seat || from.Alive() && !to.Alive() {
		moment.blend.Blend = min(moment.blend.Blend, sim.FullBlend)
	}
	c.drawn.playerMoments[slot] = moment
	blend := moment.blend
	switch { // two lives, or two players, are never blended
	case from.Generation == to.Generation && from.Life == to.Life:
	case blend.Blend >= sim.FullBlend:
		from = to
		c.drawn.playerMoments[slot] = snapshotBlend{older: moment.older.Add(int(blend.Span))}
	default:
		to = from
	}
	share := min(blend.Share(), 1)
	other := c.addOther(sim.NewID(slot, from.Generation), from, from.Shots)
	other.Figure = blend.Between(from.Figure(), to.Figure())
	other.Velocity = from.Velocity.Lerp(to.Velocity, share)
	other.Pitch = from.Pitch.Lerp(to.Pitch, share)
	r.world.Declaration().Player.Blend(other.State.Words[:], to.Words[:], share)
	// Those who share a predicted vehicle would otherwise trail behind it.
	if view := &c.drawn.view; other.Vehicle != 0 {
		if e := view.Entity(other.Vehicle); e != nil && e.Kind == sim.Vehicle && c.isPredicted(e) {
			other.Feet = r.world.SeatOf(e, other.Seat)
		}
	}
}

// viewTime names only the older snapshot unless the whole is wanted, as pushing between players needs only that one.
func (*interpolatedPlayers) viewTime(aim aimContext, whole bool) sim.ViewTime {
	viewTime := rewindTo(aim, aim.drawn.moment)
	if !whole {
		return sim.ViewTime{Age: viewTime.Age}
	}
	return viewTime
}

func (*interpolatedPlayers) targetViewTime(aim aimContext, slot int) sim.ViewTime {
	return rewindTo(aim, aim.drawn.playerMoments[slot])
}

// rewindTo returns the ViewTime by which the server rewinds to a moment.
func rewindTo(aim aimContext, moment snapshotBlend) sim.ViewTime {
	viewTime := moment.blend
	viewTime.Age = uint8(min(max(aim.tick.Since(moment.older), 0), sim.MaxRewind))
	viewTime.Known = uint8(min(max(aim.base.Since(moment.older), 0), sim.MaxViewSpan))
	return viewTime.Clamped()
}

func (r *interpolatedPlayers) wallBlocks(drawn *drawnFrame, slot int, from, direction geom.Vec3, rangeM float32) bool {
	moment := drawn.playerMoments[slot]
	older := r.snapshots.Snapshot(moment.older)
	newer := r.snapshots.Snapshot(moment.older.Add(int(moment.blend.Span)))
	if older == nil || newer == nil {
		return drawn.wallBlocks(r.world, from, direction, rangeM)
	}
	later := entityCursor(newer.Entities)
	for i := range older.Entities {
		e := older.Entities[i].State
		if !r.world.Kind(e.Kind).IsWall() {
			continue
		}
		if next := later.seek(e.ID); next != nil {
			e = moment.blend.Posed(&e, next)
		}
		if _, hit := r.world.RayEntity(from, direction, rangeM, &e); hit {
			return true
		}
	}
	return false
}

// An entityCursor is the part of a snapshot's entities that has not been searched yet. They are in slot order.
type entityCursor []snapshot.Entity

// seek returns the entity with an id, or nil. Ids must be sought in slot order.
func (c *entityCursor) seek(id sim.ID) *sim.Entity {
	rest := *c
	for len(rest) > 0 && rest[0].State.ID.Slot() < id.Slot() {
		rest = rest[1:]
	}
	*c = rest
	if len(rest) > 0 && rest[0].State.ID == id {
		return &rest[0].State
	}
	return nil
}
