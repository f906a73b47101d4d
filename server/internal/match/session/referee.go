package session

import (
	"errors"
	"fmt"
	"maps"
	"runtime/debug"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

const (
	// maxCommands is how many a mode may give for one tick.
	maxCommands = 4096
	// maxHolds is as many as the state's message always has room for.
	maxHolds = 12
	// maxPlacedVehicles bounds a tick's time, as that of a pile of vehicles grows with its square.
	maxPlacedVehicles = sim.DefaultPlayers
)

// A referee runs a mode through the phases of a match. With no mode it does nothing.
type referee struct {
	mode     mode.Mode
	name     string
	settings mode.Settings
	match    mode.Match
	phase    match.Phase
	winner   sim.Team
	// leftTicks is what is left of the phase, or zero with no clock running.
	leftTicks int
	over      bool
	board     board
	ledger    ledger
}

func newReferee(world *sim.World, kind mode.Kind, settings mode.Settings) (r referee, err error) {
	if kind.New == nil {
		return r, nil
	}
	if err := errors.Join(wire.CheckLabel("its name", kind.Name), settings.Validate()); err != nil {
		return r, err
	}
	r = referee{name: kind.Name, settings: settings, phase: match.Warmup, match: mode.Match{World: world}}
	r.stamp()
	settings.RoleLimits = maps.Clone(settings.RoleLimits) // another match may be reading it
	if failure := guard(func() { r.mode, err = kind.New(world, settings) }); failure != nil {
		return r, failure
	}
	if err == nil && r.mode == nil {
		err = errors.New("it made no mode")
	}
	return r, err
}

// stamp sets the server's part of the state, whatever the mode has made of it.
func (r *referee) stamp() {
	state := &r.match.State
	state.Mode = r.name
	state.Phase = r.phase
	state.Winner = r.winner
	state.LeftS = (r.leftTicks + sim.TickRate - 1) / sim.TickRate
	if r.ledger.savingTicks > 0 {
		state.Phase = match.Playing
		state.Winner = sim.NoTeam
		state.LeftS = 0
	}
}

func guard(run func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	run()
	return nil
}

// consult runs some of the mode's code, and ends the match if that panics or breaks a limit.
func (s *Session) consult(run func()) (ok bool) {
	r := &s.referee
	r.stamp()
	err := guard(run)
	if err == nil {
		err = s.checkLimits()
	}
	if err != nil {
		s.config.Log.Error("the mode failed, which ends the match", "mode", r.name, "error", err)
		r.match.Commands = nil
		r.match.State.Holds = nil
		s.warn(s.Say(Everyone(), "The match was ended by a fault in the server"))
		s.reportUnfinished()
		s.endMatch(sim.NoTeam)
	}
	return err == nil
}

func (s *Session) checkLimits() error {
	m := &s.referee.match
	if count := len(s.commands) + len(m.Commands); len(m.Commands) > 0 && count > maxCommands {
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

// Over reports whether the results have been shown for long enough.
func (s *Session) Over() bool { return s.referee.over }

// State returns how the match stands. With no mode it is zero.
func (s *Session) State() match.State { return s.referee.match.State }

func (s *Session) judge(frame *sim.Frame, events []sim.Event, received []Message) {
	r := &s.referee
	if r.mode == nil {
		return
	}
	m := &r.match
	m.Frame = frame
	m.Events = events
	m.Began = false
	m.Messages = m.Messages[:0]
	for _, message := range received {
		if message.Kind == GameMessage && s.player(message.From) != nil {
			m.Messages = append(m.Messages, mode.Message{From: message.From, Name: message.Name, Data: message.Data})
		}
	}
	s.runClock()
	s.listPlayers(frame)
	if r.phase != match.Results && s.consult(func() { r.mode.Tick(m) }) {
		s.obey()
		if limit := r.settings.ScoreLimit; r.phase == match.Playing && limit > 0 && max(m.State.Scores[0], m.State.Scores[1]) >= limit {
			s.endMatch(leader(m.State.Scores))
		}
	}
	r.stamp()
	s.showState()
}

func (s *Session) listPlayers(frame *sim.Frame) {
	m := &s.referee.match
	m.Players = m.Players[:0]
	for _, c := range s.bySlot {
		if c != nil && frame.Player(c.id) != nil {
			m.Players = append(m.Players, c.player())
		}
	}
}

func (c *client) player() mode.Player {
	score := c.standing.score
	return mode.Player{
		ID: c.id, Team: c.team, Name: c.name, Account: c.account, Party: c.party, Bot: c.bot != nil, Loadout: int(c.loadout),
		Kills: score.Kills, Deaths: score.Deaths, Score: score.Points, Rejoined: c.fresh && c.standing.penalty.respawnAt != 0,
	}
}

func (s *Session) runClock() {
	r := &s.referee
	switch enough := s.counters.Players+s.counters.Bots >= r.settings.MinPlayers; {
	case r.phase == match.Warmup && s.draining && s.seated(nil)+s.counters.Bots < r.settings.MinPlayers:
		s.endMatch(sim.NoTeam) // those whom it waits for would be refused
	case r.phase == match.Warmup && !enough:
		r.leftTicks = 0
	case r.phase == match.Warmup && r.leftTicks == 0:
		r.leftTicks = r.settings.WarmupS*sim.TickRate + 1
	}
	if r.leftTicks == 0 || r.ledger.saving() {
		return
	}
	r.leftTicks--
	if r.leftTicks > 0 {
		return
	}
	switch r.phase {
	case match.Warmup:
		r.phase = match.Playing
		r.leftTicks = r.settings.LengthS * sim.TickRate
		r.match.Began = true
		r.match.State.Scores = [2]int{}
		s.clearScores()
		s.config.Log.Info("match began", "mode", r.name, "map", s.welcome.MapName)
	case match.Playing:
		s.endMatch(leader(r.match.State.Scores))
	case match.Results:
		r.over = true
	}
}

func leader(scores [2]int) sim.Team {
	switch {
	case scores[0] > scores[1]:
		return sim.TeamA
	case scores[1] > scores[0]:
		return sim.TeamB
	}
	return sim.NoTeam
}

func (s *Session) endMatch(winner sim.Team) {
	r := &s.referee
	if r.phase == match.Results {
		return
	}
	if winner > sim.TeamB {
		winner = sim.NoTeam
	}
	if r.phase == match.Playing {
		s.report(winner)
	}
	r.phase = match.Results
	r.leftTicks = r.settings.ResultsS * sim.TickRate
	r.winner = winner
	s.announceScores(s.bySlot...) // a client stops counting at this news, which may overtake the last kills
	s.journal.note(Note{Kind: NoteEnded, Team: winner})
	s.config.Log.Info("match ended", "mode", r.name, "map", s.welcome.MapName, "winner", winner, "scores", r.match.State.Scores)
}

// warn logs what a mode could not do, but at most once a second.
func (s *Session) warn(err error) {
	if b := &s.referee.board; err != nil && s.history.Newest().Age >= b.quietUntil {
		b.quietUntil = s.history.Newest().Age + sim.TickRate
		s.config.Log.Warn("a command of the mode was not carried out", "error", err)
	}
}

// balance moves a player who is about to spawn to the other team, if theirs is larger by two.
// It never parts a party, nor changes who has won.
func (s *Session) balance(c *client) {
	sizes, other := s.teamSizes(), sim.TeamA+sim.TeamB-c.team
	if !s.referee.settings.TeamBalance || s.referee.phase == match.Results || c.party != "" || sizes[c.team] < sizes[other]+2 {
		return
	}
	c.team = other
	s.commands = append(s.commands, sim.Command{Kind: sim.Enlist, Player: c.id, Team: other})
	s.announceTeam(c)
	s.warn(s.Say(Player(c.id), "You were moved to balance the teams"))
}
