package referee

import (
	"math"
	"time"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// combatTicks is how long after an enemy's hit a player who leaves counts as killed by that enemy. It is longer than
// the transport's time-out, so unplugging the network does not avoid the death.
const combatTicks = 15 * sim.TickRate

// An attack is a hit by an enemy.
type attack struct {
	by   sim.ID
	tick sim.Tick
}

// Penalize sets the Penalty of a client whose connection ends, so that leaving gains nothing over dying. now is when
// the last tick was due.
//
// If the player was in a fight, their attacker kills them on the next tick, and Penalize returns true. They must then
// keep their slot until that tick has run.
func (r *Referee) Penalize(now time.Duration, c *roster.Client) (killed bool) {
	frame := r.history.Newest()
	body := frame.Player(c.ID)
	if c.Stage != roster.Playing || body == nil {
		return false
	}
	p, owed := r.players.Of(c), &c.Penalty
	owed.FormerID = c.ID
	if p.spawn.first { // they have not spawned yet, so the penalty from their earlier visit stays
		return false
	}
	owed.RespawnAt = now + sim.Duration(int64(r.world.RespawnTicks(body)+1))
	owed.Untouched = false
	if !body.Alive() || r.clock.phase == match.Results {
		return false
	}
	attacker := r.roster.Player(p.lastAttack.by)
	inFight := attacker != nil && !attacker.Team.Allied(c.Team) && frame.Tick.Since(p.lastAttack.tick) <= combatTicks
	// The game may have promised the kill to someone, as that of a player who is downed.
	if promised, _ := r.world.KillCredit(frame, body); r.roster.Player(promised) != nil {
		attacker = r.roster.Player(promised)
		inFight = true
	}
	if inFight {
		owed.Death = true
		r.commands = append(r.commands, sim.Command{Kind: sim.Damage, Entity: c.ID, Player: attacker.ID, Amount: math.MaxUint8})
		return true
	}
	owed.Untouched = r.isUntouched(body)
	owed.Death = !owed.Untouched
	return false
}

// isUntouched reports whether a living player would gain nothing from a new life.
func (r *Referee) isUntouched(body *sim.Player) bool {
	whole := sim.Internal.NewLife(r.world, body, body.Loadout)
	for slot := range whole.Rounds {
		if weapon := r.world.WeaponIn(body, slot); weapon != nil && (int(body.Rounds[slot]) < weapon.Magazine || int(body.Spare[slot]) < weapon.SpareRounds) {
			return false
		}
	}
	falling := body.Velocity.Y < -r.world.Rules().Movement.JumpSpeedMps
	return body.Health >= whole.Health && !falling
}
