package referee

import (
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/mode"
)

// spawnNoticeTicks is how long before a spawn its point is chosen, so that interest management can
// tell the client of its surroundings in time.
const spawnNoticeTicks = 24

// A spawnState is one player's progress towards their next spawn.
type spawnState struct {
	// first is set until their first spawn has been ordered.
	first bool
	// forced is set while the mode wants them respawned, dead or alive. delayed is set once it has made them wait.
	forced, delayed bool

	// Once planned is set, the rest says where, when and with which loadout.
	planned bool
	point   level.Spawn
	at      sim.Tick
	loadout uint8
}

func (s *spawnState) force() {
	s.forced = true
	s.planned = false
}

// Respawn runs before each tick, which is due at now. It orders a spawn for each newcomer, each dead player who has waited
// long enough, and anyone whom the mode wants respawned.
func (r *Referee) Respawn(now time.Duration) {
	frame := r.history.Newest()
	for _, c := range r.roster.Slots() {
		if c == nil {
			continue
		}
		s := &r.players.Of(c).spawn
		body := frame.Player(c.ID)
		if body != nil && body.Alive() { // it may have been the mode that spawned them
			s.first = false
			s.delayed = false
			c.Loadout.Release()
		}
		waitTicks := 0
		switch {
		case s.forced:
		case s.first && now < c.Penalty.RespawnAt:
			continue
		case !s.first:
			waitTicks = r.world.RespawnTicks(body)
			if body.Alive() || waitTicks > spawnNoticeTicks {
				s.planned = false
				continue
			}
		}
		if !s.planned && !r.planSpawn(c, waitTicks) || frame.Tick.Since(s.at) < 0 {
			continue
		}
		r.commands = append(r.commands, sim.Command{Kind: sim.Spawn, Player: c.ID, Feet: s.point.Feet, Yaw: s.point.Yaw, Variant: s.loadout})
		if s.first {
			r.news.FirstSpawns = append(r.news.FirstSpawns, Spawn{c, s.point})
		} else if !body.Alive() {
			r.news.Respawns = append(r.news.Respawns, Spawn{c, s.point})
		}
		*s = spawnState{}
	}
}

// planSpawn decides where, when and with which loadout a player comes back. It returns false if the mode makes them wait.
func (r *Referee) planSpawn(c *roster.Client, waitTicks int) bool {
	frame := r.history.Newest()
	p := r.players.Of(c)
	s := &p.spawn
	if !s.first {
		r.balance(c)
	}
	answer := mode.Spawn{Loadout: c.Loadout.Index()}
	if spawner, ok := r.mode.(mode.Spawner); ok && r.clock.phase != match.Results {
		who := p.forMode(c)
		r.match.Frame = frame
		r.match.Events = nil
		r.match.Messages = r.match.Messages[:0]
		r.callMode(func() { answer = spawner.Spawn(&r.match, &who) })
	}
	if answer.Wait {
		s.delayed = true
		return false
	}
	s.planned = true
	s.loadout = uint8(min(max(answer.Loadout, 0), len(r.world.Rules().Loadouts)-1))
	s.at = frame.Tick.Add(waitTicks)
	if s.delayed && !s.forced { // their delay is over, but interest management still needs spawnNoticeTicks
		s.at = frame.Tick.Add(spawnNoticeTicks)
	}
	random := geom.Random(sim.Seed(r.builtSpawnsSeed, c.ID, frame.Tick))
	if built, ok := pickBuiltSpawn(r.world, frame, c.Team, random); ok && !s.forced {
		s.point = built
	} else if answer.At != nil && answer.At.Feet.Within(level.MaxCoordinateM) {
		s.point = *answer.At
	} else {
		s.point = r.spawnPoints.pick(frame, c.Team)
	}
	r.news.PlannedSpawns = append(r.news.PlannedSpawns, Spawn{c, s.point})
	return true
}

// balance moves a player who is about to spawn to the other team, if theirs is larger by two.
// It never splits a party, nor changes who has won.
func (r *Referee) balance(c *roster.Client) {
	sizes, other := r.roster.TeamSizes(), sim.TeamA+sim.TeamB-c.Team
	if !r.settings.TeamBalance || r.clock.phase == match.Results || c.Party != "" || sizes[c.Team] < sizes[other]+2 {
		return
	}
	c.Team = other
	r.commands = append(r.commands, sim.Command{Kind: sim.Enlist, Player: c.ID, Team: other})
	r.announceTeam(c)
	r.warn(r.config.Post.Say(roster.Player(c.ID), "You were moved to balance the teams"))
}
