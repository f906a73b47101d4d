package figure

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
)

const (
	// fullStrideMps is the speed at which the legs swing by all of MaxSwayM.
	fullStrideMps = 3
	// wallMarginM covers the rounding of a player's position, and of the distance to a wall.
	wallMarginM = 0.06
)

// A trunk is the line through a figure's torso, from which its limbs are told apart.
type trunk struct {
	hips, chest geom.Vec3
	// spine leads from the hips to the chest, and back out of the back. Both are unit vectors.
	spine, back geom.Vec3
}

// trunkOf takes the chest to be the end of a torso's hitbox that is nearest to the head. Hitboxes with no torso count as
// one together.
func trunkOf(hitboxes []rules.Hitbox) trunk {
	top := geom.V(0, 10, -10)
	hasTorso := false
	for i := range hitboxes {
		if hitboxes[i].Zone == "head" {
			top = middle(&hitboxes[i])
		}
		hasTorso = hasTorso || hitboxes[i].Zone == "torso"
	}
	var t trunk
	nearestM, farthestM := float32(100), float32(-1)
	for i := range hitboxes {
		if hasTorso && hitboxes[i].Zone != "torso" {
			continue
		}
		for _, end := range [...]geom.Vec3{hitboxes[i].From, hitboxes[i].To} {
			distanceM := end.Sub(top).Length()
			if distanceM < nearestM {
				t.chest, nearestM = end, distanceM
			}
			if distanceM > farthestM {
				t.hips, farthestM = end, distanceM
			}
		}
	}
	t.spine = unit(t.chest.Sub(t.hips), up)
	t.back = unit(right.Cross(t.spine), forward.Neg())
	return t
}

func middle(box *rules.Hitbox) geom.Vec3 { return box.From.Lerp(box.To, 0.5) }

func (t trunk) isArm(box *rules.Hitbox) bool {
	return box.Zone == "limb" && middle(box).Sub(t.chest).Length() < middle(box).Sub(t.hips).Length()
}

// side is -1 for a limb on the left, and 1 for one on the right.
func (t trunk) side(box *rules.Hitbox, root geom.Vec3) float32 {
	if middle(box).X < root.X {
		return -1
	}
	return 1
}

// ends returns the end of a hitbox that is nearer to a point, and then the other.
func ends(box *rules.Hitbox, point geom.Vec3) (near, far geom.Vec3) {
	if box.From.Sub(point).Length() <= box.To.Sub(point).Length() {
		return box.From, box.To
	}
	return box.To, box.From
}

func (m *Model) addHead(p *Pose, box *rules.Hitbox, t trunk) {
	low, high := ends(box, t.chest)
	r := box.RadiusM
	facing := unit(p.Aim.Lerp(forward, 0.4), forward)
	crown := unit(right.Cross(facing), up)
	face := low.AddScaled(facing, 0.1*r).AddScaled(crown, -0.15*r)
	helmet := high.AddScaled(crown, 0.04*r).AddScaled(facing, -0.08*r)
	m.add(face, face.Lerp(high, 0.5), 0.76*r, 0.8*r, skin)
	m.add(helmet, helmet, 0.98*r, 0.98*r, trousers)
	if !p.Distant {
		eyes := low.AddScaled(facing, 0.8*r)
		m.add(eyes.AddScaled(right, -0.3*r), eyes.AddScaled(right, 0.3*r), 0.2*r, 0.2*r, leather)
		m.add(t.chest.Lerp(low, 0.5), low, 0.45*r, 0.45*r, skin)
	}
}

func (m *Model) addTorso(p *Pose, box *rules.Hitbox, t trunk) {
	low, high := ends(box, t.hips)
	r := box.RadiusM
	m.Body = append(m.Body, Capsule{low, high, 0.86 * r, r, 0.72, tunic})
	if p.Distant {
		return
	}
	pack := t.back.Scale(0.5 * r)
	m.Body = append(m.Body, Capsule{low.Lerp(high, 0.45).Add(pack), high.Add(pack), 0.62 * r, 0.62 * r, 0.8, canvas})
	pouches := low.Lerp(high, 0.1).AddScaled(t.back, -0.55*r)
	m.add(pouches.AddScaled(right, -0.4*r), pouches.AddScaled(right, 0.4*r), 0.28*r, 0.28*r, canvas)
}

func (m *Model) addLeg(p *Pose, box *rules.Hitbox, t trunk) {
	top, foot := ends(box, t.hips)
	if top.Y < foot.Y-box.RadiusM {
		top, foot = foot, top
	}
	r, side := box.RadiusM, t.side(box, t.hips)
	hip := t.hips.AddScaled(right, top.X-t.hips.X).Lerp(top, 0.2)
	sin, cos := cycle(p.Stride)
	effort := min(p.Velocity.Flat().Length()/fullStrideMps, 1)
	sway := unit(p.Velocity.Flat(), forward).Scale(side * cos * effort).Raised(0.7 * max(-side*sin, 0) * effort)
	switch {
	case p.Action == Swimming:
		sway = t.back.Scale(0.7 * side * sin)
	case p.Action == Climbing:
		sway = up.Scale(0.5 + 0.5*side*sin)
	case p.Action == Dead || p.Action == Manning:
		sway = geom.Vec3{}
	case p.Airborne:
		sway = geom.V(0, 0.7, 0.5*side)
	}
	sway = limited(sway, 1).Scale(0.9 * MaxSwayM) // The toe of the boot takes the rest.
	// The knee goes forward as the foot lifts.
	knee := top.Lerp(foot, 0.45).AddScaled(sway, 0.5).AddScaled(t.back, -0.6*max(sway.Dot(t.spine), 0))
	foot = foot.Add(sway)
	if folded := foot.Sub(top).Dot(top.Sub(hip)) < 0; folded { // as in a crouch, where the hitbox is the shin alone
		knee = top.AddScaled(sway, 0.4)
	} else {
		hip = hip.Lerp(top, 0.5)
	}
	m.add(hip, knee, r, 0.85*r, trousers)
	m.add(knee, foot, 0.85*r, 0.7*r, trousers)
	if !p.Distant {
		sole := foot.AddScaled(t.spine, -0.3*r)
		m.add(sole, sole.AddScaled(t.back, -0.45*r), 0.7*r, 0.58*r, leather)
	}
}

// A hold is where a figure's hands meet on its weapon, and the unit vector along which that points.
type hold struct{ grip, along geom.Vec3 }

func holdOf(p *Pose, t trunk) hold {
	var sum geom.Vec3
	var arms float32
	for i := range p.Hitboxes {
		if box := &p.Hitboxes[i]; t.isArm(box) {
			_, hand := ends(box, t.chest)
			sum = sum.Add(hand)
			arms++
		}
	}
	h := hold{t.chest.AddScaled(forward, 0.4), p.Aim}
	if arms > 0 {
		h.grip = sum.Scale(1 / arms)
	}
	h.grip = h.grip.AddScaled(p.Aim.Sub(forward), 0.1)
	// A reload tips the weapon up and across the chest, and back again.
	tip, _ := cycle(p.Reload / 2)
	h.along = unit(h.along.AddScaled(geom.V(-0.7, 0.6, 0.3), min(3*tip, 1)), forward)
	return h
}

func (m *Model) addArm(p *Pose, box *rules.Hitbox, t trunk, h hold) {
	shoulder, rest := ends(box, t.chest)
	r, side := box.RadiusM, t.side(box, t.chest)
	sin, cos := cycle(p.Stride)
	var sway geom.Vec3
	switch p.Action {
	case Holding:
		sway = h.grip.AddScaled(h.along, -0.09*side).Sub(rest)
		if side < 0 { // The left hand fetches the magazine.
			fetch, _ := cycle(p.Reload / 2)
			sway = sway.Lerp(geom.V(0, -0.2, 0.12), fetch*fetch)
		}
	case Climbing:
		sway = geom.V(0.05*side, 0.08-0.12*side*sin, 0.05)
	case Swimming:
		sway = geom.V(side*(0.08+0.1*sin), 0, -0.14*cos)
	case Dead:
		sway = geom.V(side*MaxSwayM, -0.06, 0)
	case Manning:
	}
	sway = limited(sway, MaxSwayM)
	hand := rest.Add(sway)
	elbow := shoulder.Lerp(rest, 0.5).AddScaled(sway, 0.3).Add(geom.V(0.4*side, -0.8, 0).Scale(r))
	wallZ := min(wallMarginM+r-p.WallDistanceM, shoulder.Z)
	hand.Z = max(hand.Z, wallZ)
	elbow.Z = max(elbow.Z, wallZ)
	m.add(shoulder, elbow, r, 0.85*r, tunic)
	m.add(elbow, elbow.Lerp(hand, 0.8), 0.85*r, 0.65*r, tunic)
	if !p.Distant {
		m.add(hand, hand, 0.7*r, 0.7*r, skin)
	}
}
