package session

import (
	"math"
	"slices"
	"time"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/sim"
)

// combatTicks is how long after an enemy has hurt a player it is that enemy's kill if the player leaves. It is
// longer than the transport's time-out, so pulling the cable denies no kill.
const combatTicks = 15 * sim.TickRate

// A penalty is what a player still owes on coming back, so that leaving gains nothing over dying.
type penalty struct {
	// respawnAt is when they may spawn again. It is zero for one who owes nothing.
	respawnAt time.Duration
	// untouched is set if they left with a whole life, which a newcomer's is no better than.
	untouched bool
	// death is counted on their return, so that one who simply quits has none.
	death bool
	// formerID is the owner of what they built, which goes on counting towards their limits.
	formerID sim.ID
}

// An attack is the last time that an enemy hurt a player in this life.
type attack struct {
	by   sim.ID
	tick sim.Tick
}

func (s *Session) noteAttacks(frame *sim.Frame, events []sim.Event) {
	for _, e := range events {
		if e.Kind != sim.Hit && e.Kind != sim.Killed {
			continue
		}
		victim, attacker := s.player(e.Target), s.player(e.Actor)
		switch {
		case victim == nil:
		case e.Kind == sim.Killed:
			victim.attack = attack{}
		case attacker != nil && attacker.team != victim.team:
			victim.attack = attack{e.Actor, frame.Tick}
		}
	}
}

// penalize works out what a player who leaves the match owes. It returns the enemy whose kill that is, or zero.
func (s *Session) penalize(c *client) (killer sim.ID) {
	frame := s.history.Newest()
	p := frame.Player(c.id)
	if c.stage != playing || p == nil {
		return 0
	}
	owed := &c.standing.penalty
	owed.formerID = c.id
	if c.fresh { // what they owed for an earlier life stands
		return 0
	}
	owed.respawnAt = s.tickAt + sim.Duration(int64(s.world.RespawnTicks(p)+1))
	owed.untouched = false
	if !p.Alive() || s.referee.phase == match.Results {
		return 0
	}
	whole := sim.Internal.NewLife(s.world, p, p.Loadout)
	falling := p.Velocity.Y < -s.world.Rules().Movement.JumpSpeedMps
	owed.death = p.Health < whole.Health || p.Rounds != whole.Rounds || p.Spare != whole.Spare || falling
	if attacker := s.player(c.attack.by); attacker != nil && attacker.team != c.team && frame.Tick.Since(c.attack.tick) <= combatTicks {
		owed.death = true
		return c.attack.by
	}
	owed.untouched = !owed.death
	return 0
}

// resume gives a client that comes back what it owes. Its score must be set.
func (c *client) resume(owed penalty) {
	if owed.death {
		scoring.CountKill(nil, &c.standing.score, false)
	}
	owed.death = false
	c.standing.penalty = owed
}

// A departure is a player who left in a fight. Their body keeps its slot for one more tick, in which it is killed.
type departure struct {
	*client
	why string
}

func (s *Session) leaveKilled(c *client, killer sim.ID, why string) {
	s.commands = append(s.commands, sim.Command{Kind: sim.Damage, Entity: c.id, Player: killer, Amount: math.MaxUint8})
	s.departures = append(s.departures, departure{c, why})
}

// finishDepartures frees the slots of the first count of them.
func (s *Session) finishDepartures(count int) {
	for _, d := range s.departures[:count] {
		s.leave(d.client, d.why)
	}
	s.departures = slices.Delete(s.departures, 0, count)
}
