package mode

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
)

const (
	// spawnTries is how many positions in a sector one spawn looks at.
	spawnTries = 12
	// spawnSafeM is the distance from an enemy beyond which all positions count as equally safe.
	spawnSafeM = 60
	// spawnOpenM is how far a player must be able to walk from open ground. With less it may be a closed room or a pen.
	spawnOpenM = 50
)

// Spawn brings the dead back in waves, as near to the front as is safe, in a role that their squad has
// room for.
func (w *warfare) Spawn(m *Match, p *Player) Spawn {
	body := m.Frame.Player(p.ID)
	// A player who reconnects has a new slot in the simulation, but keeps their count of deaths.
	fallen := p.Rejoined || body == nil && p.Deaths > 0 || body != nil && !body.Alive() && (body.Life > 0 || p.Deaths > 0)
	if fallen && m.State.Phase == match.Playing && !m.Began && int(m.Frame.Age)%(w.settings.WaveS*sim.TickRate) != 0 {
		return Spawn{Wait: true}
	}
	spawn := Spawn{Loadout: w.role(m, p)}
	rear, front := w.rear(&m.State, p.Team)
	switch chosen := w.chosenSector(m, p); {
	case rear == nil:
	case chosen != nil:
		spawn.At = w.findGround(m, p.Team, chosen, front.Center)
		if spawn.At == nil {
			m.Say(Audience{Player: p.ID}, "There is no open ground in that sector")
			spawn.At = startOf(m, p.Team)
		}
	case p.Spawn.Name != "" && p.Spawn.Near == 0: // they have chosen some of the map's points
	case !startsNear(m.World.Level(), p.Team, rear.Center, front.Center):
		spawn.At = w.findGround(m, p.Team, rear, front.Center)
	}
	return spawn
}

// OfferSpawns adds the sectors that the player's team holds. One that the enemy may take is blocked.
func (w *warfare) OfferSpawns(m *Match, p *Player, offers []match.SpawnOffer) []match.SpawnOffer {
	for i, hold := range m.State.Holds {
		if hold.Owner != p.Team {
			continue
		}
		s := &w.sectors[i]
		offer := match.SpawnOffer{SpawnChoice: match.SpawnChoice{Name: s.Name}, At: s.Center, Blocked: isOpenToEnemy(hold)}
		if match.FindOffer(offers, offer.SpawnChoice) == nil && len(offers) < match.MaxSpawnOffers {
			offers = append(offers, offer)
		}
	}
	return offers
}

func isOpenToEnemy(hold match.Hold) bool { return hold.Open != [2]bool{} }

// chosenSector returns the sector that a player asks to spawn in, if their team holds it safely.
func (w *warfare) chosenSector(m *Match, p *Player) *sector {
	for i, hold := range m.State.Holds {
		if hold.Owner == p.Team && !isOpenToEnemy(hold) && p.Spawn == (match.SpawnChoice{Name: w.sectors[i].Name}) {
			return &w.sectors[i]
		}
	}
	return nil
}

// startOf returns one of the map's spawn points for a team.
func startOf(m *Match, team sim.Team) *level.Spawn {
	spawns := m.World.Level().Spawns()
	first := m.Random.Below(len(spawns))
	for i := range spawns {
		if spawn := spawns[(first+i)%len(spawns)]; spawn.Team == 0 || sim.Team(spawn.Team) == team {
			return &spawn
		}
	}
	return nil
}

// rear returns two sectors: the team's foremost that the enemy may not take, or else its rearmost; and
// the one that it attacks.
func (w *warfare) rear(state *match.State, team sim.Team) (rear, front *sector) {
	target := frontOf(state.Holds, team).attack
	side := int(team - sim.TeamA)
	if target < 0 {
		return nil, nil
	}
	for i := target; i >= 0 && i < len(w.sectors); i += 2*side - 1 {
		if hold := state.Holds[i]; hold.Owner == team {
			rear = &w.sectors[i]
			if !hold.Open[1-side] {
				break
			}
		}
	}
	return rear, &w.sectors[target]
}

// startsNear reports whether the map's own spawn points for a team lie, on the whole, between two sectors.
func startsNear(l *level.Level, team sim.Team, rear, front geom.Vec3) bool {
	var sum geom.Vec3
	count := float32(0)
	for _, spawn := range l.Spawns() {
		if sim.Team(spawn.Team) == team {
			sum = sum.Add(spawn.Feet)
			count++
		}
	}
	way := front.Sub(rear).Flat()
	along := sum.Scale(1 / max(count, 1)).Sub(rear).Dot(way)
	return count > 0 && along >= 0 && along <= way.Dot(way)
}

// findGround returns a spawn on open ground in a sector, away from enemies, or nil.
func (w *warfare) findGround(m *Match, team sim.Team, s *sector, facing geom.Vec3) (best *level.Spawn) {
	l := m.World.Level()
	r := m.World.Rules()
	bestSafety := float32(-1)
	for try := 0; try < spawnTries && bestSafety < spawnSafeM; try++ {
		top := s.pose.World(geom.V(m.Random.Between(-s.Half.X, s.Half.X), s.Half.Y, m.Random.Between(-s.Half.Z, s.Half.Z)))
		hit, found := l.Raycast(top, geom.V(0, -1, 0), 2*s.Half.Y+1)
		feet := top.Raised(0.125 - hit.DistanceM)
		// If there is another surface below, this is a roof or a crate.
		if _, raised := l.Raycast(feet.Raised(-0.25), geom.V(0, -1, 0), 2*s.Half.Y-hit.DistanceM); !found || raised || hit.Normal.Y < 0.9 ||
			l.Overlaps(level.Capsule{Feet: feet, RadiusM: r.Body.RadiusM, HeightM: r.Stand.HeightM}) {
			continue
		}
		safety := float32(spawnSafeM)
		for i := range m.Frame.Players {
			if p := &m.Frame.Players[i]; p.Alive() && !p.Team.Allied(team) {
				safety = min(safety, p.Feet.Sub(feet).Length())
			}
		}
		if safety > bestSafety && m.World.CanWalkAway(m.Frame, feet, spawnOpenM) {
			yaw, _ := geom.Aim(facing.Sub(feet))
			best = &level.Spawn{Feet: feet, Yaw: yaw}
			bestSafety = safety
		}
	}
	return best
}
