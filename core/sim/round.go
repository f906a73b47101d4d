package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// Each bullet, pellet or melee blow is a Round. A ray ends in the tick that fires it. A round with a muzzle speed stays
// in the frame, and in each tick is traced along the chord of its arc, through the world as its shooter sees it in that
// tick. So it hits whoever it was drawn to hit, all along its flight.

// MaxRounds is how many rounds a frame has in flight. With more, the oldest are dropped.
const MaxRounds = 8192

// legOverlapM is how far each tick's ray reaches into the next one's, so that rounding leaves no gap between the two.
const legOverlapM = 0.05

// A Round is a bullet on its way. Like Player, it has no padding.
type Round struct {
	// From and Direction are those of the muzzle.
	From, Direction geom.Vec3
	// Vehicle is the one that the Shooter fired from, or zero.
	Shooter, Vehicle ID
	// flownM is the length of the arc so far, and skipM how much of what follows lies in a wall that it has passed.
	flownM, skipM float32
	// strength is the share of its penetration, and so of its damage, that it has left.
	strength float32
	ticks    uint16
	// Weapon is one more than an index into the rules.
	Weapon uint8
	Team   Team
}

// SameShot reports whether two rounds are pellets of one shot.
func (r *Round) SameShot(other *Round) bool {
	return r.Shooter == other.Shooter && r.ticks == other.ticks
}

// gunState is the bullets of the tick that is being advanced.
type gunState struct {
	// rounds has those in flight and then those just fired, by slot. bullets is indexed like it.
	rounds  []Round
	bullets []bullet
	// resolved is how many of them have had their events and their damage.
	resolved int
	// penetrations is what bullets point into, so it must not grow while they do.
	penetrations []penetration
	nearMissList []NearMiss
	// nobody stands in for a shooter who has left.
	nobody Player
}

func (w *World) appendRounds(rounds []Round, shooter *Player, shot *Event, seed uint32) []Round {
	const pelletSalt = 1 << 62
	weapon := w.weapons[shot.Weapon-1]
	r := Round{
		From: shot.From, Direction: shot.Direction, Shooter: shot.Actor, Vehicle: shooter.Vehicle, strength: 1, Weapon: shot.Weapon,
		Team: shooter.Team,
	}
	if weapon.pellets == 1 {
		return append(rounds, r)
	}
	// Each pellet has a ring of the cone to itself, all of one area, so that no shot is much luckier than another.
	random := geom.Random(pelletSalt | uint64(seed))
	yaw, pitch := geom.Aim(shot.Direction)
	for ring := range weapon.pellets {
		r.Direction = inCone(yaw, pitch, weapon.PelletSpreadDeg, (float32(ring)+random.Float())/float32(weapon.pellets), &random)
		rounds = append(rounds, r)
	}
	return rounds
}

// offsetAfter returns how far from its muzzle a round is after some ticks. It is the closed formula, so no error adds
// up.
func (r *Round) offsetAfter(weapon *weapon, ticks uint16) geom.Vec3d {
	seconds := float64(ticks) / TickRate
	dropM := float64(float64(float64(weapon.DropMps2)*seconds) * float64(seconds/2))
	return r.Direction.Wide().Scale(float64(float64(weapon.MuzzleSpeedMps) * seconds)).Raised(-dropM)
}

// chord returns the straight line of a flying round's next tick, from an offset from its muzzle.
func (r *Round) chord(weapon *weapon) (start, direction geom.Vec3d, lengthM float32) {
	start = r.offsetAfter(weapon, r.ticks)
	step := r.offsetAfter(weapon, r.ticks+1).Sub(start)
	if step == (geom.Vec3d{}) { // the top of a shot straight up
		return start, r.Direction.Wide(), 0
	}
	return start, step.Unit(), float32(step.Length())
}

// ownM returns how much of a round's ray is not traced again in the next tick.
func (r *Round) ownM(b *bullet) float32 {
	if !b.weapon.flies || b.stopped() {
		return b.distanceM
	}
	return max(b.distanceM-legOverlapM, 0)
}

// secondsAt returns how long after its firing a round is at a distance along its next ray.
func (r *Round) secondsAt(weapon *weapon, distanceM float32) float32 {
	if !weapon.flies {
		return 0
	}
	_, _, lengthM := r.chord(weapon)
	return (float32(r.ticks) + min((r.skipM+distanceM)/max(lengthM, legOverlapM), 1)) / TickRate
}

// aimRound sets b to a round's ray for one tick, with nothing of how its shooter saw the world.
func (w *World) aimRound(b *bullet, r *Round) {
	weapon := w.weapons[r.Weapon-1]
	*b = bullet{from: r.From, direction: r.Direction, rangeM: weapon.RangeM, team: r.Team, shooter: r.Shooter, vehicle: r.Vehicle, weapon: weapon}
	if weapon.flies {
		start, direction, lengthM := r.chord(weapon)
		b.from = r.From.Wide().Add(start).AddScaled(direction, float64(r.skipM)).Narrow()
		b.direction = direction.Narrow()
		b.rangeM = min(max(lengthM-r.skipM, 0)+legOverlapM, weapon.RangeM-r.flownM-r.skipM)
	}
}

// advance moves a round to the end of its traced ray, and reports whether it flies on.
func (r *Round) advance(b *bullet) bool {
	if !b.weapon.flies || b.stopped() {
		return false
	}
	_, _, lengthM := r.chord(b.weapon)
	clearM, strength := b.passed(b.distanceM, r.strength)
	r.strength = strength
	r.skipM = max(r.skipM+clearM-lengthM, 0)
	r.flownM += lengthM
	r.ticks++
	return r.flownM+r.skipM < b.weapon.RangeM
}

// queueBullets queues a ray for each round that is in flight or has just been fired.
func (w *World) queueBullets() {
	f := w.frame
	if f.partial {
		return
	}
	// With room for a round of each player, the frames of a history do not each grow at every new record.
	f.rounds = slices.Grow(f.rounds, max(len(f.Players)-len(f.rounds), 0))
	w.rounds = append(w.rounds[:0], f.rounds...)
	for slot := range w.actions {
		if a := &w.actions[slot]; a.shot.Kind == Shot {
			w.rounds = w.appendRounds(w.rounds, &f.Players[slot], &a.shot, a.input.Seed)
		}
	}
	w.bullets = slices.Grow(w.bullets[:0], len(w.rounds))[:len(w.rounds)]
	w.penetrations = slices.Grow(w.penetrations[:0], len(w.rounds))
	for i := range w.rounds {
		r, b := &w.rounds[i], &w.bullets[i]
		w.aimRound(b, r)
		if b.weapon.penetrates {
			b.penetration = w.newPenetration(r.strength)
		}
		b.viewer = &w.nobody
		if slot := f.slotOf(r.Shooter); slot >= 0 {
			in := &w.actions[slot].input
			b.viewer = &f.Players[slot]
			b.viewTime = in.ViewTime.Clamped()
			if in.Claims[0].ClaimedTarget != 0 {
				b.claims = &in.Claims
			}
		}
	}
}

// forgetBullets starts a tick with no bullets.
func (w *World) forgetBullets() {
	w.rounds = w.rounds[:0]
	w.bullets = w.bullets[:0]
	w.resolved = 0
}

// keepFlyingRounds puts into the frame the rounds that fly on.
func (w *World) keepFlyingRounds() {
	f := w.frame
	f.rounds = f.rounds[:0]
	for i, r := range w.rounds {
		if r.advance(&w.bullets[i]) {
			f.rounds = append(f.rounds, r)
		}
	}
	f.rounds = slices.Delete(f.rounds, 0, max(len(f.rounds)-MaxRounds, 0))
}

// maxRewoundAge returns the furthest that any of a tick's inputs rewinds, with its claims.
func maxRewoundAge(inputs []Input) uint8 {
	maxAge := maxViewAge(inputs)
	for i := range inputs {
		for j := 0; j < MaxClaims && inputs[i].Claims[j].ClaimedTarget != 0; j++ {
			maxAge = max(maxAge, inputs[i].Claims[j].Age)
		}
	}
	return maxAge
}
