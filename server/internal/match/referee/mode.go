package referee

import (
	"cmp"
	"fmt"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/mode"
)

// maxCommands is how many a mode may give for one tick.
const maxCommands = 4096

// RunMode runs the match's clock and the mode's Tick, after the tick that had some events. messages are the game's
// own, from the players. What the mode orders takes effect on the next tick.
func (r *Referee) RunMode(events []sim.Event, messages []mode.Message) {
	if r.mode == nil {
		return
	}
	m := &r.match
	m.Began = false
	r.runClock()
	r.showFrame(r.history.Newest())
	m.Events = events
	for _, message := range messages {
		if r.roster.Player(message.From) != nil {
			m.Messages = append(m.Messages, message)
		}
	}
	r.arrivals.show(m)
	if r.clock.phase != match.Results && r.callMode(func() { r.mode.Tick(m) }) && r.reachedScoreLimit() {
		r.endMatch(r.leader())
	}
	hideTick(m)
	r.updateState()
	if data := r.published.updateNames(&m.State); data != nil {
		r.warn(r.config.Post.Publish(match.TeamsMessage, data))
	}
	if data := r.published.update(&m.State, m.Frame.Age); data != nil {
		r.warn(r.config.Post.Publish(match.StateMessage, data))
	}
	r.sendGoals()
}

// hideTick takes from a mode's view what only its Tick is shown.
func hideTick(m *mode.Match) {
	m.Events = nil
	clear(m.Messages)
	m.Messages = m.Messages[:0]
	m.Joined = m.Joined[:0]
	m.Spawned = m.Spawned[:0]
	m.Left = m.Left[:0]
}

// showFrame gives the mode's view a frame, and the players who are in it.
func (r *Referee) showFrame(frame *sim.Frame) {
	m := &r.match
	m.Frame = frame
	m.Players = m.Players[:0]
	for _, c := range r.roster.Slots() {
		if c != nil && frame.Player(c.ID) != nil {
			m.Players = append(m.Players, r.players.Of(c).forMode(c))
		}
	}
	r.shownAge = frame.Age
}

// forMode returns the player as a mode sees them.
func (p *player) forMode(c *roster.Client) mode.Player {
	return mode.Player{
		ID: c.ID, Team: c.Team, Name: c.Name, Identity: c.LastingID, Account: c.Account, Party: c.Party, Bot: c.Bot, Loadout: c.Loadout.Index(), Spawn: p.offers.choice,
		Kills: c.Score.Kills, Deaths: c.Score.Deaths, Score: c.Score.Points, Rejoined: p.spawn.first && c.Penalty.RespawnAt != 0,
	}
}

// callMode runs some of the mode's code, and carries out what that orders. If it panics or breaks a limit,
// the match ends instead.
func (r *Referee) callMode(run func()) (ok bool) {
	m := &r.match
	if newest := r.history.Newest(); m.Frame != newest || r.shownAge != newest.Age {
		r.showFrame(newest)
	}
	r.updateState()
	err := catchPanic(run)
	r.updateState()
	if err := cmp.Or(err, checkLimits(m, len(r.commands))); err != nil {
		r.failMode(err)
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
	return m.State.Check()
}

func (r *Referee) failMode(err error) {
	r.config.Log.Error("the mode failed, which ends the match", "mode", r.modeName, "error", err)
	r.abandon()
}

// abandon ends the match after a fault, as unfinished. The mode is not called again.
func (r *Referee) abandon() {
	m := &r.match
	r.failed = true
	m.Commands = nil
	if m.State.Check() != nil {
		m.State = match.State{Scores: m.State.Scores}
		r.updateState()
	}
	if r.mode == nil || r.clock.phase == match.Results {
		return
	}
	r.warn(r.config.Post.Say(roster.Everyone(), "The match was ended by a fault in the server"))
	r.ReportUnfinished()
	r.endMatch(outcome{})
}

// carryOut does what one of the mode's commands says, unless it is for a player who has left.
func (r *Referee) carryOut(c *mode.Command) {
	to := roster.TeamAndPlayer(c.Team, c.Player)
	if c.Player == 0 && c.Team == sim.NoTeam {
		to = roster.Everyone()
	}
	switch who := r.roster.Player(c.Player); {
	case c.Kind == mode.End && who != nil:
		r.endMatch(winOf(who))
	case c.Kind == mode.End:
		r.endMatch(outcome{team: c.Team})
	case c.Player != 0 && who == nil:
	case c.Kind == mode.Simulate:
		r.order(c.Sim, c.Placed)
	case c.Kind == mode.Respawn && who != nil:
		r.players.Of(who).spawn.force()
	case c.Kind == mode.Score && who != nil:
		r.award(who, c.Points)
	case c.Kind == mode.SetTeam && who != nil:
		r.warn(r.SetTeam(who, c.Team))
	case c.Kind == mode.SetGoals:
		r.warn(r.setGoals(who, c.Team, c.Goals))
	case isServersMessage(c.Name):
		r.warn(fmt.Errorf("only the server sends %q", c.Name))
	case c.Kind == mode.Send:
		r.warn(r.config.Post.Send(to, c.Name, c.Data))
	case c.Kind == mode.Say:
		r.warn(r.config.Post.Say(to, string(c.Data)))
	case c.Kind == mode.Publish:
		r.warn(r.config.Post.Publish(c.Name, c.Data))
	}
}

// isServersMessage reports whether clients take a message of some name for the server's own, and check its content.
func isServersMessage(name string) bool {
	switch name {
	case match.StateMessage, match.TeamsMessage, match.GoalsMessage, match.SpawnsMessage, match.RefusedMessage:
		return true
	}
	return false
}
