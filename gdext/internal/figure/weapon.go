package figure

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
)

// A Weapon is the model of something that is held.
type Weapon []piece

// A piece is a box of a weapon. It runs from backM to frontM along the barrel, measured from the grip, and liftM above
// the hands. The first piece ends at the muzzle.
type piece struct {
	backM, frontM, liftM, widthM, heightM float32
	paint                                 Paint
}

var (
	steel = Paint{R: 0.15, G: 0.15, B: 0.16}
	wood  = Paint{R: 0.42, G: 0.26, B: 0.14}
	olive = Paint{R: 0.3, G: 0.38, B: 0.2}
	sand  = Paint{R: 0.72, G: 0.64, B: 0.45}
	blade = Paint{R: 0.75, G: 0.77, B: 0.8}

	rifle      = Weapon{{-0.1, 0.5, 0.07, 0.03, 0.035, steel}, {-0.36, 0.24, 0.04, 0.05, 0.07, wood}, {-0.02, 0.05, -0.05, 0.03, 0.14, steel}}
	compact    = Weapon{{-0.2, 0.26, 0.06, 0.045, 0.06, steel}, {0.02, 0.06, -0.06, 0.03, 0.2, steel}}
	shotgun    = Weapon{{-0.1, 0.42, 0.07, 0.06, 0.04, steel}, {-0.36, 0.2, 0.03, 0.06, 0.07, wood}}
	machineGun = Weapon{{-0.3, 0.62, 0.07, 0.05, 0.05, steel}, {-0.36, 0.2, 0.05, 0.09, 0.12, steel}, {-0.06, 0.08, -0.06, 0.16, 0.12, olive}}
	scoped     = Weapon{{-0.1, 0.75, 0.07, 0.025, 0.03, steel}, {-0.36, 0.35, 0.04, 0.05, 0.07, wood}, {-0.15, 0.1, 0.13, 0.045, 0.045, steel}}
	tube       = Weapon{{-0.3, 0.6, 0.12, 0.13, 0.13, olive}, {0.45, 0.62, 0.12, 0.17, 0.17, steel}}
	grenade    = Weapon{{-0.05, 0.05, 0.07, 0.09, 0.12, olive}}
	knife      = Weapon{{-0.03, 0.22, 0.03, 0.01, 0.04, blade}, {-0.14, -0.03, 0.03, 0.03, 0.04, leather}}
	bundle     = Weapon{{-0.14, 0.14, 0.08, 0.4, 0.16, sand}}
)

// WeaponOf chooses a model by what a weapon of the rules does, so that a game's own weapons get a fitting one.
func WeaponOf(r *rules.Rules, w *rules.Weapon) Weapon {
	projectile := rules.Index(r.Projectiles, w.Launches)
	switch {
	case w.Builds != "":
		return bundle
	case projectile >= 0 && r.Projectiles[projectile].Impact:
		return tube
	case projectile >= 0:
		return grenade
	case w.RangeM <= 5:
		return knife
	case w.Pellets > 1:
		return shotgun
	case w.AimZoom >= 3:
		return scoped
	case w.Magazine >= 60:
		return machineGun
	case w.RangeM <= 200:
		return compact
	default:
		return rifle
	}
}

// place returns the ends of a piece. A weapon that would reach through a wall is pulled back.
func (h hold) place(p *Pose, part *piece) (back, front geom.Vec3) {
	reachM := h.grip.Dot(p.Aim) - h.grip.Y*p.Aim.Y + p.Weapon[0].frontM
	pullM := max(reachM+wallMarginM-p.WallDistanceM, 0)
	origin := h.grip.AddScaled(unit(right.Cross(h.along), up), part.liftM)
	frontM := part.frontM - pullM
	// The stock is cut short, so that it does not come out of the back and through a wall there.
	backM := min(max(part.backM-pullM, -0.45), frontM)
	return origin.AddScaled(h.along, backM), origin.AddScaled(h.along, frontM)
}

func (m *Model) addWeapon(p *Pose, h hold) {
	for i := range p.Weapon {
		part := &p.Weapon[i]
		back, front := h.place(p, part)
		m.Gear = append(m.Gear, Box{back, front, part.widthM, part.heightM, part.paint})
	}
}

// Muzzle returns the tip of a pose's weapon, in the figure's space.
func Muzzle(p *Pose) geom.Vec3 {
	_, front := holdOf(p, trunkOf(p.Hitboxes)).place(p, &p.Weapon[0])
	return front
}
