package gdext

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/gdext/internal/drawn"
	"github.com/salient-net/salient/gdext/internal/godot"
	"github.com/salient-net/salient/gdext/internal/link"
)

// playerCues has the name of each cue's signal, on NetCues and on NetPlayer.
var playerCues = [...]string{drawn.Stepped: "stepped", drawn.Jumped: "jumped", drawn.Landed: "landed", drawn.ReloadStarted: "reload_started"}

// appendPlayerCues appends what NetCues needs for each step, jump, landing and reload of the frame.
func (c *salientLink) appendPlayerCues(signals godot.Array) godot.Array {
	for _, cue := range c.motions.Cues {
		signal := godot.Array{"player_cue", playerCues[cue.Kind], cue.Player}
		if cue.Kind == drawn.Landed {
			signal = append(signal, cue.SpeedMps)
		}
		signals = append(signals, signal)
	}
	return signals
}

// eventCue returns what NetCues needs for an event, or nil if it is not one of its own.
func eventCue(f *link.Frame, e *client.Event) godot.Array {
	switch e.Kind {
	case client.Tracer:
		return godot.Array{
			"round_fired", e.Actor, weaponName(&f.Rules, e.Weapon), e.Bullet, toScene(f, e.From), toScene(f, e.To), e.Seconds,
			godot.Vector3(e.Velocity), e.DropMps2,
		}
	case client.Impact:
		hit := drawn.Hit{Point: e.From, Normal: e.Normal, Target: e.Target, Zone: e.Zone, Surface: e.Surface}
		return append(godot.Array{"impact", e.Actor, weaponName(&f.Rules, e.Weapon), e.Bullet, e.Passage}, hitValues(f, hit)...)
	case client.DistantGunfire:
		return godot.Array{"distant_gunfire", godot.Vector3(geom.Direction(e.Yaw, 0)), e.DistanceM, weaponName(&f.Rules, e.Weapon)}
	case client.DistantExplosion:
		return godot.Array{"distant_explosion", godot.Vector3(geom.Direction(e.Yaw, 0)), e.DistanceM, e.RadiusM}
	default:
		return nil
	}
}
