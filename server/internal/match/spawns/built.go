package spawns

import (
	"strings"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// overrunM is the distance within which an enemy disables a built spawn point.
const overrunM = 15

// builtPoints lists the entities of one frame whose variant is a spawn point.
type builtPoints struct {
	frame    *sim.Frame
	age      uint32
	entities []*sim.Entity
}

func (b *builtPoints) of(world *sim.World, f *sim.Frame) []*sim.Entity {
	if b.frame == f && b.age == f.Age {
		return b.entities
	}
	*b = builtPoints{frame: f, age: f.Age, entities: b.entities[:0]}
	for i := range f.Entities {
		if v := world.Variant(&f.Entities[i]); v != nil && v.SpawnPoint {
			b.entities = append(b.entities, &f.Entities[i])
		}
	}
	return b.entities
}

func isOverrun(f *sim.Frame, e *sim.Entity, player sim.ID, team sim.Team) bool {
	enemyM, _ := nearest(f, player, team, e.Position)
	return enemyM < overrunM
}

// appendBuiltOffers leaves out those that the player's client may not know of.
func (s *Points) appendBuiltOffers(offers []match.SpawnOffer, f *sim.Frame, player sim.ID, team sim.Team) []match.SpawnOffer {
	for _, e := range s.built.of(s.world, f) {
		visibility := s.world.Kind(e.Kind).Visibility
		secret := visibility == decl.ServerOnly || visibility == decl.OwnerOnly && e.Owner != player
		if secret || !e.OnSideOf(player, team) || !e.Position.Within(level.MaxCoordinateM) || len(offers) == match.MaxSpawnOffers {
			continue
		}
		name := s.world.Variant(e).Name
		name = strings.ToValidUTF8(name[:min(len(name), match.MaxSpawnNameBytes)], "")
		choice := match.SpawnChoice{Name: name, Near: e.ID}
		offers = append(offers, match.SpawnOffer{SpawnChoice: choice, At: e.Position, Blocked: isOverrun(f, e, player, team)})
	}
	return offers
}

// PickBuilt picks a place beside one of the spawn points that a player's side has built, unless enemies stand near them
// all. The frame must be the one that was last advanced.
func (s *Points) PickBuilt(f *sim.Frame, player sim.ID, team sim.Team, random geom.Random) (_ level.Spawn, ok bool) {
	var chosen *sim.Entity
	count := 0
	for _, e := range s.built.of(s.world, f) {
		if !e.OnSideOf(player, team) || isOverrun(f, e, player, team) {
			continue
		}
		count++
		if random.Below(count) == 0 {
			chosen = e
		}
	}
	if chosen == nil {
		return level.Spawn{}, false
	}
	return s.Beside(chosen, random)
}

// Beside finds a free place beside an entity of the frame that was last advanced.
func (s *Points) Beside(e *sim.Entity, random geom.Random) (spawn level.Spawn, ok bool) {
	spawn.Yaw, _ = geom.Aim(e.Pose().Z.Neg())
	spawn.Feet, ok = s.world.SpawnBeside(e, random.Angle())
	return spawn, ok
}
