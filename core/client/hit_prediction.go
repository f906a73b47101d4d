package client

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// maxOwnRounds is how many of the local player's rounds are followed in flight. With more, the oldest are dropped.
const maxOwnRounds = 1024

// hitClaims tell the server whom a tick's bullets were seen to hit. They are known only once the tick has been
// predicted, and are added to its input when that is sent. The zero value claims no hit.
type hitClaims struct {
	// target is the ClaimedTarget of the input's own ViewTime. others has the rest, and any who were drawn at another
	// moment.
	target uint16
	others [sim.MaxClaims]sim.ViewTime
}

// add claims the ClaimedTarget of a view time, if there is room. own is the view time of the input.
func (c *hitClaims) add(own, claim sim.ViewTime) {
	own.ClaimedTarget = claim.ClaimedTarget
	if c.target == claim.ClaimedTarget || c.target == 0 && own == claim {
		c.target = claim.ClaimedTarget
		return
	}
	for i := range c.others {
		if other := &c.others[i]; other.ClaimedTarget == 0 || other.ClaimedTarget == claim.ClaimedTarget {
			*other = claim
			return
		}
	}
}

// An ownRound is a bullet of the local player's.
type ownRound struct {
	sim.Round
	// number is that of its Tracer, and fired the tick of its Shot.
	number uint32
	fired  sim.Tick
}

// A hitPredictor tests the local player's bullets against what was drawn, as the server's lag compensation will. It
// keeps those in flight, as a rollback cannot change what they were seen to do.
type hitPredictor struct {
	world   *sim.World
	events  *eventQueue
	effects *pendingEffects
	rounds  []ownRound
	// remote and aim are those of the last tick that was traced.
	remote remoteAiming
	aim    aimContext

	// The rest is scratch space. hits has the PredictedHits of one shot.
	drawn   sim.DrawnWorld
	flights flightPreview
	fired   []sim.Round
	impacts []sim.Event
	hits    []Event
}

// fire takes a Shot of the newest predicted frame, and the seed of that tick's input.
func (h *hitPredictor) fire(predicted *sim.Frame, shot *sim.Event, seed uint32) {
	h.fired = sim.Internal.AppendRounds(h.world, h.fired[:0], localPlayer(predicted), shot, seed)
	for _, r := range h.fired {
		h.rounds = append(h.rounds, ownRound{r, h.events.nextBullet(), predicted.Tick})
	}
	h.rounds = slices.Delete(h.rounds, 0, max(len(h.rounds)-maxOwnRounds, 0))
}

// trace moves every round on by the tick that has just been predicted, and shows what they do. It reports whether there
// were any, for which the server needs the whole view time.
func (h *hitPredictor) trace(remote remoteAiming, aim aimContext, predicted *sim.Frame) (claims hitClaims, traced bool) {
	if len(h.rounds) > 0 && aim.tick != h.aim.tick+1 { // ticks were skipped after a stall, and the server has flown them
		h.rounds = slices.DeleteFunc(h.rounds, func(r ownRound) bool { return r.fired != aim.tick })
	}
	if len(h.rounds) == 0 {
		return hitClaims{}, false
	}
	h.remote = remote
	h.aim = aim
	if h.drawn.Walls == nil {
		h.drawn.Walls = h.wallBlocks
	}
	h.drawn.Predicted = predicted
	h.drawn.Entities = aim.drawn.view.Entities
	h.drawn.Players = aim.drawn.appendTargets(h.drawn.Players[:0])

	flying := h.rounds[:0]
	var shotTick sim.Tick
	for i, r := range h.rounds {
		isFirst := i == 0 || r.fired != shotTick
		if isFirst {
			h.showHits(&claims, shotTick)
			shotTick = r.fired
		}
		if h.traceRound(&r, isFirst) {
			flying = append(flying, r)
		}
	}
	h.showHits(&claims, shotTick)
	h.rounds = flying
	return claims, true
}

// traceRound reports whether the round flies on. isFirst says that it is the first pellet of its shot.
func (h *hitPredictor) traceRound(r *ownRound, isFirst bool) bool {
	start := r.Round
	var leg sim.Leg
	leg, h.impacts = sim.Internal.TraceDrawn(h.world, &r.Round, &h.drawn, h.impacts[:0])
	if r.fired == h.aim.tick {
		end := leg
		if !leg.Ended {
			end = h.flights.follow(h.world, start, h.drawn.Entities, nil)
			end.Target = 0
		}
		if isFirst {
			h.effects.showShot(h.aim.tick, shotEvent(h.world, &start, end))
		}
		addTracer(h.world, h.events, &start, r.number, end)
	}
	for i := range h.impacts {
		h.events.add(impactEvent(&h.impacts[i], r.number))
	}
	if leg.Target != 0 && leg.Target.IsPlayer() {
		h.noteHit(Event{Kind: PredictedHit, Target: leg.Target, Zone: leg.Zone, From: r.From, To: leg.To, Weapon: r.Weapon})
	}
	return !leg.Ended
}

// noteHit keeps one hit for each target of a shot, as the server deals one damage.
func (h *hitPredictor) noteHit(hit Event) {
	switch at := slices.IndexFunc(h.hits, func(e Event) bool { return e.Target == hit.Target }); {
	case at < 0:
		h.hits = append(h.hits, hit)
	case hit.Zone.MoreVitalThan(h.hits[at].Zone):
		h.hits[at] = hit
	}
}

// showHits shows and claims the hits that were noted for the shot of a tick.
func (h *hitPredictor) showHits(claims *hitClaims, fired sim.Tick) {
	aim := h.aim
	for _, hit := range h.hits {
		claim := h.remote.targetViewTime(aim, hit.Target.Slot())
		claim.ClaimedTarget = uint16(hit.Target.Slot() + 1)
		claims.add(h.remote.viewTime(aim, true), claim)
		// A target whom the latest snapshots had no room for is drawn from an older one than the rest.
		lagTicks := max(int(claim.Age), aim.tick.Since(aim.drawn.moment.older))
		h.effects.showHit(aim.tick, fired, lagTicks, hit)
	}
	h.hits = h.hits[:0]
}

func (h *hitPredictor) wallBlocks(target sim.ID, from, direction geom.Vec3, rangeM float32) bool {
	return h.remote.wallBlocks(h.aim.drawn, target.Slot(), from, direction, rangeM)
}
