package replication

import (
	"cmp"
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// Gunfire and explosions that a client is not told of are reported to it as a direction and a distance.
//
// Random errors alone would hide nothing: they average out over many reports, and two listeners could cross their
// bearings. So a sound's place is first replaced by the centre of a large cell of a grid, the same for every listener,
// and all that a report says follows from that centre. No number of reports gives more than the cell.

const (
	// soundCellM is the width of a cell.
	soundCellM = 32
	// bearingNoiseDeg and distanceNoise are the most that a report differs from the cell's centre, before rounding.
	bearingNoiseDeg = 4
	distanceNoise   = 0.15
	// loudLaunchMps is the least speed of a projectile that is fired, and so is heard. A slower one is thrown.
	loudLaunchMps = 40
	// An explosion is as loud as gunfire that is explosionGain times nearer.
	explosionGain = 4
	// Limits of the sources in one period.
	maxGunfires, maxExplosions = sim.MaxPlayers, 32
)

// A soundSource is one player's gunfire with one weapon in a period, or one explosion.
type soundSource struct {
	actor sim.ID
	// cell is the centre of the cell, at a height of zero.
	cell geom.Vec3
	// sound has all but the bearing and the distance.
	sound wire.Sound
	// explosion has one bit, which no other explosion of the period has. It is zero for gunfire.
	explosion uint32
}

// A soundscape collects the sounds of each period of wire.SoundTicks.
type soundscape struct {
	rangeM float32
	seed   uint64
	// origin is a corner of the grid, which differs from match to match.
	origin geom.Vec3
	// period numbers the one that is being collected in open. closed has the one before.
	period       uint32
	open, closed []soundSource
	explosions   int
	// ticks is how far the period has come.
	ticks uint8
}

// A listener is what one client has been told of sounds.
type listener struct {
	// next is the first period that has not been reported.
	next uint32
	// witnessed has the explosions that the client got as events, in the open period and the closed one, by parity.
	witnessed [2]witnessedExplosions
}

type witnessedExplosions struct{ period, explosions uint32 }

func newSoundscape(rangeM float32, seed uint64) soundscape {
	if rangeM == 0 {
		return soundscape{}
	}
	random := geom.Random(seed)
	return soundscape{
		rangeM: rangeM, origin: geom.V(random.Between(0, soundCellM), 0, random.Between(0, soundCellM)), seed: random.Uint64(),
		open: make([]soundSource, 0, maxGunfires+maxExplosions), closed: make([]soundSource, 0, maxGunfires+maxExplosions),
	}
}

// beginTick ends the open period if its time is up.
func (s *soundscape) beginTick() {
	s.ticks++
	if s.ticks == wire.SoundTicks {
		s.open, s.closed = s.closed[:0], s.open
		s.period++
		s.ticks = 0
		s.explosions = 0
	}
}

func (s *soundscape) cellOf(point geom.Vec3) geom.Vec3 {
	centre := func(at, origin float32) float32 {
		return origin + (float32(math.Floor(float64((at-origin)/soundCellM)))+0.5)*soundCellM
	}
	return geom.V(centre(point.X, s.origin.X), 0, centre(point.Z, s.origin.Z))
}

// isLoud reports whether an event is a round that can be heard from afar. A blow and a throw are not.
func isLoud(e *sim.Event, r *rules.Rules) bool {
	if e.Kind != sim.Shot && e.Kind != sim.Launched || e.Weapon == 0 {
		return false
	}
	weapon := &r.Weapons[e.Weapon-1]
	if e.Kind == sim.Launched {
		projectile := rules.Index(r.Projectiles, weapon.Launches)
		return projectile >= 0 && r.Projectiles[projectile].SpeedMps >= loudLaunchMps
	}
	return !weapon.Melee
}

// addGunfire takes an event that isLoud.
func (s *soundscape) addGunfire(e *sim.Event) {
	if s.rangeM == 0 {
		return
	}
	weapon := e.Weapon - 1
	at := slices.IndexFunc(s.open, func(other soundSource) bool {
		return other.actor == e.Actor && other.explosion == 0 && other.sound.Size == weapon
	})
	if at >= 0 {
		s.open[at].sound.Rounds = min(s.open[at].sound.Rounds+1, wire.MaxSoundRounds)
	} else if len(s.open)-s.explosions < maxGunfires {
		s.open = append(s.open, soundSource{actor: e.Actor, cell: s.cellOf(e.From), sound: wire.Sound{Size: weapon, Rounds: 1, DelayTicks: s.ticks}})
	}
}

// addExplosion takes an Exploded event, and returns its bit, or zero if it is not kept.
func (s *soundscape) addExplosion(e *sim.Event) (explosion uint32) {
	if s.rangeM == 0 || s.explosions == maxExplosions {
		return 0
	}
	explosion = 1 << s.explosions
	s.explosions++
	sound := wire.Sound{Explosion: true, Size: uint8(min(geom.Round(e.DistanceM), wire.MaxSoundSize)), Rounds: 1, DelayTicks: s.ticks}
	s.open = append(s.open, soundSource{e.Actor, s.cellOf(e.From), sound, explosion})
	return explosion
}

// witness records that the client has been sent an explosion of the open period as an event.
func (l *listener) witness(s *soundscape, explosion uint32) {
	w := &l.witnessed[s.period%2]
	if w.period != s.period {
		*w = witnessedExplosions{period: s.period}
	}
	w.explosions |= explosion
}

// A heardSound is one that competes for a place in a report.
type heardSound struct {
	// weakness is the distance, less for an explosion.
	weakness float32
	cell     geom.Vec3
	sound    wire.Sound
}

// compareSounds puts the loudest first. It looks at nothing that depends on who fired, so neither does a report.
func compareSounds(a, b heardSound) int {
	return cmp.Or(cmp.Compare(a.weakness, b.weakness), cmp.Compare(a.cell.X, b.cell.X), cmp.Compare(a.cell.Z, b.cell.Z), cmp.Compare(a.sound.Size, b.sound.Size))
}

// report appends the loudest sounds of the closed period to a client's snapshot, unless it has had them. own is its
// player, who is at a point, and knows reports whether the client is told of a player. Calls may run in parallel.
func (s *soundscape) report(to []wire.Sound, l *listener, own sim.ID, at geom.Vec3, knows func(sim.ID) bool) []wire.Sound {
	if l.next == s.period || len(s.closed) == 0 {
		return to
	}
	l.next = s.period
	witnessed := uint32(0)
	if w := l.witnessed[(s.period-1)%2]; w.period == s.period-1 {
		witnessed = w.explosions
	}
	var room [wire.MaxSounds + 1]heardSound
	loudest := room[:0]
	for i := range s.closed {
		source := &s.closed[i]
		heard := heardSound{source.cell.Sub(at).Flat().Length(), source.cell, source.sound}
		if heard.weakness > s.rangeM || source.actor == own || witnessed&source.explosion != 0 || source.explosion == 0 && knows(source.actor) {
			continue
		}
		if source.sound.Explosion {
			heard.weakness /= explosionGain
		}
		loudest = addSound(loudest, heard)
	}
	random := geom.Random(s.seed ^ uint64(s.period)<<32 ^ uint64(own))
	for _, heard := range loudest {
		offset := heard.cell.Sub(at).Flat()
		yaw, _ := geom.Aim(offset)
		heard.sound.Bearing = yaw + geom.Degrees(random.Between(-bearingNoiseDeg, bearingNoiseDeg))
		heard.sound.Distance = wire.SoundDistance(offset.Length() * random.Between(1-distanceNoise, 1+distanceNoise))
		to = append(to, heard.sound)
	}
	return to
}

// addSound puts a sound into a sorted list of up to wire.MaxSounds, which has room for one more. The rounds of one
// weapon in one cell make one sound.
func addSound(loudest []heardSound, heard heardSound) []heardSound {
	if len(loudest) == wire.MaxSounds && heard.weakness > loudest[len(loudest)-1].weakness {
		return loudest
	}
	at, found := slices.BinarySearchFunc(loudest, heard, compareSounds)
	if found {
		same := &loudest[at].sound
		same.Rounds = min(same.Rounds+heard.sound.Rounds, wire.MaxSoundRounds)
		same.DelayTicks = min(same.DelayTicks, heard.sound.DelayTicks)
		return loudest
	}
	loudest = slices.Insert(loudest, at, heard)
	return loudest[:min(len(loudest), wire.MaxSounds)]
}
