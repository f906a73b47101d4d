package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
)

// A cloud of smoke is the projectile that made it. When the fuse ends it stays, as an Open projectile whose Timer is
// what is left of the smoke. So a cloud is predicted, extrapolated and recorded as any projectile is.

const (
	// SmokeDepthM is how much smoke of full density can just not be seen through.
	SmokeDepthM = 3

	// A cloud takes smokeGrowS to reach its radius, and thins out over its last smokeThinS. Neither takes more than a
	// third of its life.
	smokeGrowS = 2.5
	smokeThinS = 5
	// smokeRollS is how long a projectile that does not stop on impact goes on falling and rolling as it smokes.
	smokeRollS = 5
	// smokeRise is how high a cloud's centre is over its projectile, as a share of its radius.
	smokeRise = 0.15
)

// A Cloud is a sphere of smoke. Walls do not contain it.
type Cloud struct {
	Center  geom.Vec3
	RadiusM float32
	// Density is 1 until the cloud thins out, and 0 at its end.
	Density float32
}

// CloudOf returns the smoke of an entity, and reports whether it is a cloud. r is its variant's rules, of which only
// SmokeM and SmokeS count.
func CloudOf(e *Entity, r *rules.Projectile) (Cloud, bool) {
	if !e.IsCloud() || r.SmokeM <= 0 {
		return Cloud{}, false
	}
	leftS, thirdS := float32(float32(e.Timer)/TickRate), float32(r.SmokeS/3)
	// It grows fastest at first.
	ungrown := 1 - geom.Clamp((r.SmokeS-leftS)/min(smokeGrowS, thirdS), 0, 1)
	radiusM := float32(r.SmokeM * (1 - float32(ungrown*ungrown)))
	return Cloud{e.Position.Raised(float32(radiusM * smokeRise)), radiusM, min(leftS/min(smokeThinS, thirdS), 1)}, true
}

// IsCloud reports whether an entity is a projectile that has become smoke.
func (e *Entity) IsCloud() bool { return e.Kind == Projectile && e.Open }

// Cloud is CloudOf with the world's rules.
func (w *World) Cloud(e *Entity) (Cloud, bool) {
	if !e.IsCloud() {
		return Cloud{}, false
	}
	return CloudOf(e, &w.rules.Projectiles[e.Variant])
}

// Opacity returns how much of what is at one point the cloud hides from another, from 0 to 1. A game must draw the
// cloud at least so opaque, as what it hides completely is not sent.
func (c Cloud) Opacity(from, to geom.Vec3) float32 {
	line, offset := to.Sub(from), c.Center.Sub(from)
	lengthM := line.Length()
	if !(lengthM > 0) {
		return 0
	}
	alongM := offset.Dot(line) / lengthM
	aside := offset.AddScaled(line, -alongM/lengthM)
	squared := float32(c.RadiusM*c.RadiusM) - aside.Dot(aside)
	if !(squared > 0) {
		return 0
	}
	halfM := geom.Sqrt(squared)
	insideM := min(alongM+halfM, lengthM) - max(alongM-halfM, 0)
	return geom.Clamp(float32(c.Density*insideM)/SmokeDepthM, 0, 1)
}

// InSmoke reports whether one of the clouds among some entities hides one point from another.
func (w *World) InSmoke(entities []Entity, from, to geom.Vec3) bool {
	for i := range entities {
		if e := &entities[i]; e.IsCloud() && w.cloudHides(e, from, to) {
			return true
		}
	}
	return false
}

// InSmoke reports whether a cloud now hides one point from another.
func (s *Step) InSmoke(from, to geom.Vec3) bool {
	if s.alone || !from.Within(maxPositionM) || !to.Within(maxPositionM) {
		return false
	}
	for _, index := range s.w.projectileIndices {
		if s.w.cloudHides(&s.frame.Entities[index], from, to) {
			return true
		}
	}
	return false
}

func (w *World) cloudHides(e *Entity, from, to geom.Vec3) bool {
	cloud, ok := w.Cloud(e)
	return ok && cloud.Opacity(from, to) == 1
}

// runFuse explodes the projectile at an index if its fuse has ended, and removes it unless it leaves smoke.
func (w *World) runFuse(index int) {
	e := &w.frame.Entities[index]
	r := &w.rules.Projectiles[e.Variant]
	if e.Timer == 0 && !e.Open {
		if onlySmoke := r.SmokeM > 0 && r.Damage == 0 && r.StructureDamage == 0 && r.KnockbackMps == 0; !onlySmoke {
			w.explodeProjectile(e, w.directHits[index])
		}
		e.Epoch++ // it may have met a player, which clients cannot extrapolate
	}
	runSmoke(e, r)
	if e.Timer == 0 {
		w.markRemoved(e)
	}
}

// runSmoke follows each step of a projectile. It makes a cloud of one whose fuse has ended, if it has smoke, and stops
// a cloud that has rolled for long enough.
func runSmoke(e *Entity, r *rules.Projectile) {
	if r.SmokeM <= 0 {
		return
	}
	if e.Timer == 0 && !e.Open {
		e.Open = true
		e.Timer = ticksIn(r.SmokeS)
	}
	if e.Open && (r.Impact || e.Timer+smokeRollS*TickRate <= ticksIn(r.SmokeS)) {
		e.Velocity = geom.Vec3{}
		e.Resting = true
	}
}
