package drawn

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/gdext/internal/figure"
	"github.com/salient-net/salient/gdext/internal/link"
)

// detailM is how far away, with no zoom, the small parts of a figure are still drawn.
const detailM = 60

// Figures poses the placeholders of a frame's players. The zero value is ready.
type Figures struct {
	figure.Batch
	pose  figure.Pose
	model figure.Model
}

// Add appends a player to the Batch, unless they are inside a vehicle.
func (b *Figures) Add(f *link.Frame, o *client.Other, motion Motion, viewer geom.Vec3, zoom float32) {
	if o.Enclosed {
		return
	}
	b.setPose(f, o, motion)
	b.pose.Distant = !o.Feet.Sub(viewer).Within(detailM * zoom)
	b.pose.FirstPerson = o.ID == f.KillCam.Killer
	b.model.Build(&b.pose)
	at := figure.Placement{Feet: o.Feet, Yaw: o.Yaw, Team: int(o.Team), Shade: 1}
	if !o.Alive {
		at.Shade = 0.55
	}
	b.Batch.Add(&b.model, &at)
}

// Muzzle returns the tip of the weapon that a player's placeholder holds, or of their mounted gun.
func (b *Figures) Muzzle(f *link.Frame, o *client.Other, motion Motion) geom.Vec3 {
	if gun, ok := GunOf(f, o); ok {
		return gun.Muzzle
	}
	b.setPose(f, o, motion)
	body := geom.NewPose(o.Feet, geom.YawQuat(o.Yaw))
	return body.World(figure.Muzzle(&b.pose))
}

func (b *Figures) setPose(f *link.Frame, o *client.Other, motion Motion) {
	sin, cos := o.Yaw.SinCos()
	v := o.Velocity
	b.pose = figure.Pose{
		Hitboxes: f.World.AppendHitboxes(b.pose.Hitboxes[:0], o.Figure), Aim: geom.Direction(-o.BodyTurn, o.Pitch),
		Velocity: geom.V(v.X*cos-v.Z*sin, v.Y, v.X*sin+v.Z*cos), Stride: motion.Stride, Reload: motion.Reload,
		WallDistanceM: o.WallDistanceM, Action: actionOf(o), Airborne: Airborne(o), Weapon: figure.WeaponOf(&f.Rules, o.Weapon),
	}
	if o.Vehicle != 0 {
		b.pose.Velocity = geom.Vec3{}
	}
}

func actionOf(o *client.Other) figure.Action {
	switch {
	case !o.Alive:
		return figure.Dead
	case o.State.Swimming:
		return figure.Swimming
	case o.Climbing:
		return figure.Climbing
	case o.State.Driving() || o.State.OnGun():
		return figure.Manning
	default:
		return figure.Holding
	}
}
