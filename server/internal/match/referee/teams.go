package referee

import (
	"errors"
	"fmt"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/mode"
)

const (
	// A player must wait between two changes of team, or they could look at what the enemy has built and come back.
	teamWaitTicks       = 60 * sim.TickRate
	warmupTeamWaitTicks = 5 * sim.TickRate
	// newcomerTicks is for how long after entering a player who is unhurt may change teams without dying first.
	newcomerTicks = 15 * sim.TickRate
)

// A teamState is one player's changes of team.
type teamState struct {
	// wanted is the team that they have been promised for their next life, or sim.NoTeam.
	wanted sim.Team
	// nextAt is the age of the frame from which they may change again.
	nextAt uint32
	// pinned is set once the mode has chosen their team. Balance then leaves them there.
	pinned bool
}

// changeTeam moves a player on the next tick, which ends any life that they have.
func (r *Referee) changeTeam(c *roster.Client, team sim.Team) {
	p := r.players.Of(c)
	c.Team = team
	p.team.wanted = sim.NoTeam
	p.spawn.planned = false
	p.lastAttack = attack{}
	p.offers.choice = match.SpawnChoice{}
	p.offers.dueAt = 0
	r.goals.changed = true
	r.commands = append(r.commands, sim.Command{Kind: sim.Enlist, Player: c.ID, Team: team})
	r.announceTeam(c)
}

// SetTeam is the mode's order, or an admin's.
func (r *Referee) SetTeam(c *roster.Client, team sim.Team) error {
	if !r.teams.Has(team) {
		return fmt.Errorf("no one can be moved to team %d in a match with %v", team, r.teams)
	}
	r.players.Of(c).team.pinned = true
	if team != c.Team {
		r.changeTeam(c, team)
	}
	return nil
}

// balance moves a player who is about to spawn to the smallest team, if theirs is larger by two.
// It never splits a party, nor changes who has won.
func (r *Referee) balance(c *roster.Client) {
	if !r.match.TeamBalance || r.clock.phase == match.Results || c.Party != "" || r.players.Of(c).team.pinned {
		return
	}
	sizes, smallest := r.roster.TeamSizes(), r.roster.SmallestTeam()
	if sizes[c.Team] >= sizes[smallest]+2 {
		r.changeTeam(c, smallest)
		r.warn(r.config.Post.Say(roster.Player(c.ID), "You were moved to balance the teams"))
	}
}

// takeTeamRequest answers a player who asks for a team. A change that could save them from a death waits for their next
// spawn.
func (r *Referee) takeTeamRequest(c *roster.Client, team sim.Team) {
	p := r.players.Of(c)
	p.team.wanted = sim.NoTeam
	frame := r.history.Newest()
	body := frame.Player(c.ID)
	isAlive := body != nil && body.Alive()
	isNewcomer := frame.Age-p.enteredAt < newcomerTicks && c.Penalty.RespawnAt == 0 && c.Score.Deaths == 0
	switch {
	case !isAlive || r.clock.phase == match.Warmup || isNewcomer && r.isUntouched(body):
		if r.grantTeam(c, team) {
			r.changeTeam(c, team)
		}
	case r.approveTeam(c, team):
		p.team.wanted = team
		r.warn(r.config.Post.Say(roster.Player(c.ID), fmt.Sprintf("You will join %s when you next spawn", r.match.State.TeamName(team))))
	}
}

// keepTeamPromise moves a player who is about to spawn to the team that they asked for, if that is still allowed.
func (r *Referee) keepTeamPromise(c *roster.Client) {
	p := r.players.Of(c)
	team := p.team.wanted
	p.team.wanted = sim.NoTeam
	if team != sim.NoTeam && r.grantTeam(c, team) {
		r.changeTeam(c, team)
	}
}

// grantTeam is approveTeam for a change that the caller makes at once. It makes room in the team if need be.
func (r *Referee) grantTeam(c *roster.Client, team sim.Team) bool {
	if !r.approveTeam(c, team) {
		return false
	}
	state := &r.players.Of(c).team
	if r.wouldUnbalance(c, team) {
		if bot := r.spareBot(team); bot != nil {
			r.changeTeam(bot, c.Team)
		} else {
			state.pinned = true // the mode has overruled the balance
		}
	}
	state.nextAt = r.history.Newest().Age + teamWaitTicks
	if r.clock.phase == match.Warmup {
		state.nextAt = r.history.Newest().Age + warmupTeamWaitTicks
	}
	return true
}

// approveTeam reports whether a player may change to a team now. If not, it tells them why.
func (r *Referee) approveTeam(c *roster.Client, team sim.Team) bool {
	if team == c.Team {
		return false
	}
	refusal := r.checkTeamChange(c, team)
	approver, ok := r.mode.(mode.TeamApprover)
	if ok && r.isModeRunning() && r.teams.Has(team) {
		who := r.viewOf(c)
		reason := ""
		called := r.callMode(func() {
			refusal = approver.ApproveTeam(&r.match, who, team, refusal)
			reason = fmt.Sprint(refusal) // Error is the mode's code too
		})
		if !called || refusal != nil {
			refusal = errors.New(reason)
		}
	}
	if refusal != nil {
		r.refuse(c, match.TeamRequest, refusal.Error())
	}
	return refusal == nil && team != c.Team // the mode may have moved them itself
}

// checkTeamChange returns the server's own reason to refuse a change of team, or nil.
func (r *Referee) checkTeamChange(c *roster.Client, team sim.Team) error {
	state, age := &r.players.Of(c).team, r.history.Newest().Age
	switch {
	case !r.teams.Has(team):
		return fmt.Errorf("this match has %v", r.teams)
	case r.clock.phase == match.Results:
		return errors.New("the match is over")
	case state.pinned:
		return errors.New("the game has chosen your team")
	case c.Party != "":
		return errors.New("a party stays on one team")
	case age < state.nextAt:
		return fmt.Errorf("you can change teams again in %d s", (state.nextAt-age+sim.TickRate-1)/sim.TickRate)
	case r.wouldUnbalance(c, team) && r.spareBot(team) == nil:
		return errors.New("that would make the teams uneven")
	}
	return nil
}

func (r *Referee) wouldUnbalance(c *roster.Client, team sim.Team) bool {
	sizes := r.roster.TeamSizes()
	return r.match.TeamBalance && sizes[team] >= sizes[c.Team]
}

// spareBot returns one of the server's bots that can leave a team to make room, a dead one if there is any, or else
// nil.
func (r *Referee) spareBot(team sim.Team) (spare *roster.Client) {
	for _, c := range r.roster.Slots() {
		if c == nil || !c.Bot || c.Team != team || r.players.Of(c).team.pinned {
			continue
		}
		if body := r.history.Newest().Player(c.ID); body != nil && !body.Alive() {
			return c
		}
		spare = c
	}
	return spare
}
