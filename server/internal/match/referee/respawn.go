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

// Respawn runs before each tick, which is due at now. It answers the players' requests, and orders a spawn for each
// newcomer, each dead player who has waited long enough, and anyone whom the mode wants respawned.
func (r *Referee) Respawn(now time.Duration) {
	for _, c := range r.roster.Slots() {
		if c != nil {
			r.takeRequests(c)
			r.respawn(now, c)
		}
	}
	r.equip()
}

func (r *Referee) respawn(now time.Duration, c *roster.Client) {
	frame, p := r.history.Newest(), r.players.Of(c)
	s, body := &p.spawn, frame.Player(c.ID)
	if body != nil && body.Alive() { // it may have been the mode that spawned them
		s.first = false
		s.delayed = false
		p.offers.dueAt = 0
		c.Loadout.Release()
	} else {
		r.updateOffers(c)
	}
	waitTicks := 0
	switch {
	case s.forced:
	case s.first && now < c.Penalty.RespawnAt:
		return
	case !s.first:
		waitTicks = r.world.RespawnTicks(body)
		if body.Alive() || waitTicks > spawnNoticeTicks {
			s.planned = false
			return
		}
	}
	if !s.planned && !r.planSpawn(c, waitTicks) || frame.Tick.Since(s.at) < 0 {
		return
	}
	r.commands = append(r.commands, sim.Command{Kind: sim.Spawn, Player: c.ID, Feet: s.point.Feet, Yaw: s.point.Yaw, Variant: s.loadout})
	if s.first {
		r.news.FirstSpawns = append(r.news.FirstSpawns, Spawn{c, s.point})
	} else if !body.Alive() {
		r.news.Respawns = append(r.news.Respawns, Spawn{c, s.point})
	}
	*s = spawnState{}
}

// planSpawn decides where, when and with which loadout a player comes back. It returns false if the mode makes them
// wait.
func (r *Referee) planSpawn(c *roster.Client, waitTicks int) bool {
	frame, p := r.history.Newest(), r.players.Of(c)
	s := &p.spawn
	r.keepTeamPromise(c)
	if !s.first {
		r.balance(c)
	}
	var chosen match.SpawnOffer
	refusal := ""
	if !s.forced {
		chosen, refusal = r.chosenOffer(c)
	}
	team := c.Team
	answer := r.askSpawner(c, chosen.SpawnChoice)
	if answer.Wait {
		s.delayed = true
		return false
	}
	if c.Team != team { // the mode has moved them, and what they chose was their old team's
		chosen = match.SpawnOffer{}
	}
	if refusal != "" {
		r.refuse(c, match.SpawnRequest, refusal)
	}
	if refusal == spawnGone {
		p.offers.choice = match.SpawnChoice{}
	}
	s.planned = true
	s.loadout = uint8(min(max(answer.Loadout, 0), len(r.world.Rules().Loadouts)-1))
	s.at = frame.Tick.Add(waitTicks)
	if s.delayed && !s.forced { // their delay is over, but interest management still needs spawnNoticeTicks
		s.at = frame.Tick.Add(spawnNoticeTicks)
	}
	s.point = r.pickPoint(c, chosen, answer.At)
	if kept, ok := r.takePlace(c); ok {
		s.point = kept
	}
	r.news.PlannedSpawns = append(r.news.PlannedSpawns, Spawn{c, s.point})
	return true
}

func (r *Referee) askSpawner(c *roster.Client, choice match.SpawnChoice) mode.Spawn {
	answer := mode.Spawn{Loadout: c.Loadout.Index()}
	if spawner, ok := r.mode.(mode.Spawner); ok && r.isModeRunning() {
		who := r.viewOf(c)
		who.Spawn = choice
		r.callMode(func() { answer = spawner.Spawn(&r.match, who) })
	}
	return answer
}

// pickPoint returns the first of these that a player can have: a place beside the entity that they chose; one beside a
// built spawn point, if they chose nothing; the mode's; the rest of what they can choose; and a point of the map.
func (r *Referee) pickPoint(c *roster.Client, chosen match.SpawnOffer, ofMode *level.Spawn) level.Spawn {
	frame := r.history.Newest()
	random := geom.Random(sim.Seed(r.builtSpawnsSeed, c.ID, frame.Tick))
	hasChosen := chosen.SpawnChoice != match.SpawnChoice{}
	if e := frame.Entity(chosen.Near); e != nil {
		if point, ok := r.spawnPoints.Beside(e, random); ok {
			return point
		}
		r.refuse(c, match.SpawnRequest, spawnBlocked)
		hasChosen = false
	}
	if !hasChosen && !r.players.Of(c).spawn.forced {
		if point, ok := r.spawnPoints.PickBuilt(frame, c.ID, c.Team, random); ok {
			return point
		}
	}
	switch {
	case ofMode != nil && ofMode.Feet.Within(level.MaxCoordinateM):
		return *ofMode
	case !hasChosen:
		return r.spawnPoints.Pick(frame, c.Team)
	case chosen.Near == 0:
		if point, ok := r.spawnPoints.PickNamed(frame, c.Team, chosen.Name); ok {
			return point
		}
	}
	return level.Spawn{Feet: chosen.At}
}
