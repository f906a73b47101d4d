// Package interest is interest management: it decides which players and entities each client may know of, by range,
// field of view, hearing, line of sight and smoke. It knows frames, and nothing of connections or encoding.
//
// Each tick calls Scene.Fill, then Observer.Update for the clients that are due a snapshot, which may run in parallel,
// and then Scene.Share for each of those. An observer writes only to itself until Share, so the result is the same on
// any number of goroutines.
package interest

import (
	"github.com/salient-net/salient/core/common/workers"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// noiseTicks is how long a player stays audible after a shot.
const noiseTicks = sim.TickRate

// A Scene is what every Observer reads about the current frame, worked out once for all of them.
type Scene struct {
	world *sim.World
	pool  *workers.Pool
	rules *rules.Interest
	// screenCos is the cosine of half the field of view, with no margin.
	screenCos float32
	frame     *sim.Frame
	// now counts the frames. It starts far above zero, so that a time of zero is always long ago.
	now int64

	// These are indexed by slot.
	players      []playerState
	envelopes    []envelope
	observers    []*Observer
	playerBlocks []playerBlock
	riders       []rider
	// staleEnvelopes is the slots whose envelope is rebuilt on this tick.
	staleEnvelopes []int
	envelopeJob    func(worker, index int)
	// sweeps is indexed by slot, and is kept up only while there are clouds.
	clouds []cloud
	sweeps []sweep

	entityIndex
}

// A playerState is what the scene remembers about a player from tick to tick.
type playerState struct {
	// appearedAt is when the player last joined, spawned or teleported.
	appearedAt, noisyUntil int64
	lagTicks               int
	generation             uint16
	life, shots            uint8
	// launched is set from HearLaunch until the next frame is taken.
	launched bool

	// feet is where the player was in the last frame, and left where they were before they last appeared.
	feet, left geom.Vec3

	expected bool
	spawn    geom.Vec3
}

// blockSlots is how many players or entities a block has: one for each bit of a uint64.
const blockSlots = 64

// A playerBlock is all that observers need to know of most players, for blockSlots of them. Each uint64 is a bit set.
type playerBlock struct {
	// appeared is set for one snapshot after a player joined, spawned or teleported.
	noisy, inVehicle, appeared uint64
	teams                      [sim.Solo + 1]uint64
	idle                       idleSets
	present                    uint64
	// feet is where each player is, or where they are about to spawn.
	feet positionBlock
}

// A positionBlock has a row for each axis, so that SIMD code can load eight positions at once.
type positionBlock [3][blockSlots]float32

func (p *positionBlock) set(i int, to geom.Vec3) {
	p[0][i] = to.X
	p[1][i] = to.Y
	p[2][i] = to.Z
}

func (p *positionBlock) at(i int) geom.Vec3 { return geom.V(p[0][i], p[1][i], p[2][i]) }

func (s *Scene) feet(slot int) geom.Vec3 {
	return s.playerBlocks[slot/blockSlots].feet.at(slot % blockSlots)
}

func (s *Scene) team(slot int) sim.Team { return s.frame.Players[slot].Team }

func bit(set bool, at int) uint64 {
	if set {
		return 1 << (at % blockSlots)
	}
	return 0
}

type rider struct {
	slot    int
	vehicle sim.ID
}

// NewScene returns the scene of a world. Fill spreads its work over the pool.
func NewScene(world *sim.World, pool *workers.Pool) *Scene {
	s := &Scene{world: world, pool: pool, rules: &world.Rules().Interest, now: envelopeTicks << 20}
	_, s.screenCos = geom.Degrees(s.rules.ViewDeg / 2).SinCos()
	if s.rules.ViewDeg >= 360 {
		s.screenCos = allRoundCos
	}
	// A match goes through all of the entities' slots, so the index would otherwise grow for minutes.
	s.entitySlots = make([]entitySlot, 0, sim.EntitySlots)
	s.entityBlocks = make([]entityBlock, 0, sim.EntitySlots/blockSlots)
	s.clouds = make([]cloud, 0, usualClouds)
	s.envelopeJob = func(_, index int) { s.buildEnvelope(s.staleEnvelopes[index]) }
	return s
}

// grown pads a slice with zeros to at least a length.
func grown[T any](s []T, length int) []T { return append(s, make([]T, max(length-len(s), 0))...) }

// Expect makes a dead player see and be seen from where they are about to spawn. Clients draw others in the past, so
// without it the player would spawn among people who are not on screen yet.
func (s *Scene) Expect(slot int, feet geom.Vec3) {
	s.players = grown(s.players, slot+1)
	p := &s.players[slot]
	p.expected = true
	p.spawn = feet
	p.appearedAt = s.now + 1
}

// Fill takes the next frame, which must stay unchanged until the one after.
func (s *Scene) Fill(f *sim.Frame) {
	s.frame = f
	s.riders = s.riders[:0]
	s.staleEnvelopes = s.staleEnvelopes[:0]
	s.now++
	count := len(f.Players)
	s.players = grown(s.players, count)
	s.envelopes = grown(s.envelopes, count)
	s.observers = grown(s.observers, count)
	s.playerBlocks = grown(s.playerBlocks[:0], (count+blockSlots-1)/blockSlots)
	for i := range s.playerBlocks {
		s.playerBlocks[i].idle = idleSetsAt(uint32(s.now/snapshot.Interval), blockSlots*i)
	}
	for slot := range f.Players {
		p, player := &s.players[slot], &f.Players[slot]
		switch {
		case player.Generation != p.generation || player.Life != p.life:
			p.appearedAt = s.now
			p.left = p.feet
			p.noisyUntil = 0
			p.expected = false
		case s.makesNoise(player, p):
			p.noisyUntil = s.now + noiseTicks
		}
		p.generation = player.Generation
		p.life = player.Life
		p.shots = player.Shots
		p.launched = false
		p.feet = player.Feet
		block := &s.playerBlocks[slot/blockSlots]
		block.teams[player.Team] |= bit(true, slot)
		block.present |= bit(player.Present(), slot)
		block.noisy |= bit(s.now < p.noisyUntil, slot)
		block.appeared |= bit(s.now-p.appearedAt < snapshot.Interval, slot)
		block.feet.set(slot%blockSlots, player.Feet)
		if p.expected {
			block.feet.set(slot%blockSlots, p.spawn)
		}
		if player.Vehicle != 0 {
			block.inVehicle |= bit(true, slot)
			s.riders = append(s.riders, rider{slot, player.Vehicle})
		}
		// The slot staggers the rebuilds, so that each falls on a tick of that player's own snapshots.
		if player.Present() && s.rules.LineOfSight && (p.appearedAt == s.now || (s.now+int64(slot))%envelopeTicks == 0) {
			s.staleEnvelopes = append(s.staleEnvelopes, slot)
		}
	}
	const envelopesPerWorker = 8
	s.pool.Each(len(s.staleEnvelopes), envelopesPerWorker, s.envelopeJob)
	s.indexEntities()
	s.fillSweeps()
}

// HearLaunch says that a player has fired a loud projectile in the frame that Fill takes next.
func (s *Scene) HearLaunch(slot int) {
	s.players = grown(s.players, slot+1)
	s.players[slot].launched = true
}

// makesNoise reports whether a player has fired since the last frame, or rides a vehicle whose engine is at work.
func (s *Scene) makesNoise(player *sim.Player, last *playerState) bool {
	if last.launched || player.Shots != last.shots && !s.world.Weapon(player).Melee {
		return true
	}
	if player.Vehicle == 0 {
		return false
	}
	const turningRadps = 0.2 // a tank turns on the spot
	vehicle := s.frame.Entity(player.Vehicle)
	return !player.Velocity.Within(1) || vehicle != nil && max(vehicle.Spin.Y, -vehicle.Spin.Y) > turningRadps
}

// eye returns where a player looks from.
func (s *Scene) eye(slot int) geom.Vec3 {
	p := &s.frame.Players[slot]
	if s.players[slot].expected {
		return s.feet(slot).Add(s.world.Eye(p).Sub(p.Feet))
	}
	return s.world.Eye(p)
}

// Share gives the results of an observer's last Update to the other observers, as line of sight is mutual. It returns
// how many rays to other players that Update cast.
func (s *Scene) Share(o *Observer) (lines int) {
	s.observers[o.slot] = o
	for _, result := range o.results {
		if other := s.observers[result.slot]; other != nil && o.slot/blockSlots < len(other.visibility) {
			other.adoptResult(o.slot, result)
		}
	}
	for _, slot := range o.spotted {
		s.spot(slot, s.team(o.slot))
	}
	return o.lines
}
