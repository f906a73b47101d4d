package referee

import (
	"fmt"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/mode"
)

const (
	// maxCommands is how many a mode may give for one tick.
	maxCommands = 4096
	// maxHolds is the most sectors that are sure to fit in the state's message.
	maxHolds = 12
)

// RunMode runs the match's clock and the mode's Tick, after the tick that had some events. messages are the game's
// own, from the players. What the mode orders takes effect on the next tick.
func (r *Referee) RunMode(events []sim.Event, messages []mode.Message) {
	if r.mode == nil {
		return
	}
	m := &r.match
	m.Frame = r.history.Newest()
	m.Events = events
	m.Began = false
	m.Messages = m.Messages[:0]
	for _, message := range messages {
		if r.roster.Player(message.From) != nil {
			m.Messages = append(m.Messages, message)
		}
	}
	r.runClock()
	m.Players = m.Players[:0]
	for _, c := range r.roster.Slots() {
		if c != nil && m.Frame.Player(c.ID) != nil {
			m.Players = append(m.Players, r.players.Of(c).forMode(c))
		}
	}
	if r.clock.phase != match.Results && r.callMode(func() { r.mode.Tick(m) }) {
		limit := r.settings.ScoreLimit
		if r.clock.phase == match.Playing && limit > 0 && max(m.State.Scores[0], m.State.Scores[1]) >= limit {
			r.endMatch(leader(m.State.Scores))
		}
	}
	r.updateState()
	if data := r.published.update(&m.State, m.Frame.Age); data != nil {
		r.warn(r.config.Post.Publish(match.StateMessage, data))
	}
}

// forMode returns the player as a mode sees them.
func (p *player) forMode(c *roster.Client) mode.Player {
	return mode.Player{
		ID: c.ID, Team: c.Team, Name: c.Name, Account: c.Account, Party: c.Party, Bot: c.Bot, Loadout: c.Loadout.Index(),
		Kills: c.Score.Kills, Deaths: c.Score.Deaths, Score: c.Score.Points, Rejoined: p.spawn.first && c.Penalty.RespawnAt != 0,
	}
}

// callMode runs some of the mode's code, and carries out what that orders. If it panics or breaks a limit,
// the match ends instead.
func (r *Referee) callMode(run func()) (ok bool) {
	m := &r.match
	r.updateState()
	err := catchPanic(run)
	if err == nil {
		err = checkLimits(m, len(r.commands))
	}
	if err != nil {
		r.config.Log.Error("the mode failed, which ends the match", "mode", r.modeName, "error", err)
		m.Commands = nil
		m.State.Holds = nil
		r.warn(r.config.Post.Say(roster.Everyone(), "The match was ended by a fault in the server"))
		r.ReportUnfinished()
		r.endMatch(sim.NoTeam)
		return false
	}
	for i := range m.Commands {
		r.carryOut(&m.Commands[i])
	}
	clear(m.Commands)
	m.Commands = m.Commands[:0]
	return true
}

// checkLimits returns an error if the mode has broken a limit. It takes the number of commands that the next tick has
// already.
func checkLimits(m *mode.Match, queued int) error {
	if count := queued + len(m.Commands); len(m.Commands) > 0 && count > maxCommands {
		return fmt.Errorf("%d commands for one tick; the limit is %d", count, maxCommands)
	}
	if len(m.State.Holds) > maxHolds {
		return fmt.Errorf("State.Holds has %d entries; the limit is %d", len(m.State.Holds), maxHolds)
	}
	for i, hold := range m.State.Holds {
		if hold.Owner > sim.TeamB || hold.Taker > sim.TeamB || hold.Percent < 0 || hold.Percent > 100 {
			return fmt.Errorf("State.Holds[%d] is %+v: a team must be from 0 to 2, and Percent from 0 to 100", i, hold)
		}
	}
	return nil
}

// carryOut does what one of the mode's commands says, unless it is for a player who has left.
func (r *Referee) carryOut(c *mode.Command) {
	to := roster.TeamAndPlayer(c.Team, c.Player)
	if c.Player == 0 && c.Team == sim.NoTeam {
		to = roster.Everyone()
	}
	switch who := r.roster.Player(c.Player); {
	case c.Player != 0 && who == nil:
	case c.Kind == mode.Simulate:
		r.Order(c.Sim)
	case c.Kind == mode.Respawn && who != nil:
		r.players.Of(who).spawn.force()
	case c.Kind == mode.Score && who != nil:
		r.award(who, c.Points)
	case c.Name == match.StateMessage:
		r.warn(fmt.Errorf("only the server sends %q: set State instead", c.Name))
	case c.Kind == mode.Send:
		r.warn(r.config.Post.Send(to, c.Name, c.Data))
	case c.Kind == mode.Say:
		r.warn(r.config.Post.Say(to, string(c.Data)))
	case c.Kind == mode.Publish:
		r.warn(r.config.Post.Publish(c.Name, c.Data))
	case c.Kind == mode.End:
		r.endMatch(c.Team)
	}
}
