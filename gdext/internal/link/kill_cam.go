package link

import (
	"slices"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// A KillCam is the view of a frame that shows the past. The zero value is none.
type KillCam struct {
	Killer     sim.ID
	Progress   float32
	Eye        geom.Vec3
	Yaw, Pitch geom.Angle
	Zoom       float32
}

// showKillCam replaces the remote players, the entities and their effects with those of the past. The local player stays
// as they are now, and is also one of the Others, as they were. So is the killer.
func (f *Frame) showKillCam(world *sim.World, past *client.KillCam) {
	killer := &past.Local
	weapon := world.Weapon(killer)
	yaw, pitch := killer.Aim()
	f.KillCam = KillCam{past.ID, past.Progress, past.Eye, yaw, pitch, 1 + (weapon.AimZoom-1)*world.Aimed(killer)}
	f.Others = append(append(f.Others[:0], past.Others...), client.NewOther(past.ID, killer, weapon))
	f.Entities = append(f.Entities[:0], past.Entities...)
	f.measureEntities()
	f.Events = slices.DeleteFunc(f.Events, func(e client.Event) bool {
		return e.Effect == 0 && (e.Kind == client.Shot || e.Kind == client.Tracer || e.Kind == client.Impact || e.Kind == client.Exploded)
	})
	f.Events = append(f.Events, past.Events...)
}
