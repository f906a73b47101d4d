package client

import (
	"slices"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// maxWaitingSounds is how many rounds may wait for their time: those of four full reports. More are dropped.
const maxWaitingSounds = 4 * wire.MaxSounds * wire.MaxSoundRounds

// distantSounds turns the server's reports, each of a quarter of a second, back into single rounds at their own times.
type distantSounds struct{ waiting []distantSound }

type distantSound struct {
	due   time.Duration
	sound wire.Sound
}

// receive takes a snapshot's sounds, and reports whether the rules have all their weapons.
func (d *distantSounds) receive(now time.Duration, sounds []wire.Sound, r *rules.Rules) (ok bool) {
	for _, sound := range sounds {
		delay := sim.Duration(int64(sound.DelayTicks))
		// Several players may have fired the rounds, which are then closer together than one weapon's.
		gap := (sim.Duration(wire.SoundTicks) - delay) / time.Duration(sound.Rounds)
		if !sound.Explosion {
			if int(sound.Size) >= len(r.Weapons) {
				return false
			}
			gap = min(gap*3/2, time.Duration(float64(time.Minute)/float64(r.Weapons[sound.Size].RoundsPerMinute)))
		}
		for round := range min(int(sound.Rounds), maxWaitingSounds-len(d.waiting)) {
			d.waiting = append(d.waiting, distantSound{now + delay + time.Duration(round)*max(gap, 0), sound})
		}
	}
	return true
}

// release gives the game the sounds that are due, for a listener at a point.
func (d *distantSounds) release(now time.Duration, listener geom.Vec3, events *eventQueue) {
	d.waiting = slices.DeleteFunc(d.waiting, func(waiting distantSound) bool {
		if waiting.due > now {
			return false
		}
		sound := waiting.sound
		event := Event{Kind: DistantGunfire, Yaw: sound.Bearing, DistanceM: sound.DistanceM(), Weapon: sound.Size + 1}
		event.From = listener.AddScaled(geom.Direction(event.Yaw, 0), event.DistanceM)
		if sound.Explosion {
			event.Kind = DistantExplosion
			event.Weapon = 0
			event.RadiusM = float32(sound.Size)
		}
		events.add(event)
		return true
	})
}
