package referee

import (
	"log/slog"
	"slices"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/journal"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A clock is where a match is in its phases: the warm-up, play, and the results.
type clock struct {
	phase match.Phase
	// leftTicks is what is left of the phase, or zero if it has no time limit now.
	leftTicks int
	outcome   outcome
	over      bool
}

// Over reports whether the results have been shown for long enough.
func (r *Referee) Over() bool { return r.clock.over }

// runClock counts one tick, and goes on to the next phase when that is due.
func (r *Referee) runClock() {
	c, minPlayers := &r.clock, r.settings.MinPlayers
	switch {
	case c.phase != match.Warmup:
	case r.draining && r.roster.Seated()+r.roster.Bots() < minPlayers:
		r.endMatch(outcome{})
	case r.roster.Players()+r.roster.Bots() < minPlayers:
		c.leftTicks = 0
	case c.leftTicks == 0:
		c.leftTicks = r.settings.WarmupS*sim.TickRate + 1
	}
	if c.leftTicks == 0 || r.results.waitForSave() {
		return
	}
	c.leftTicks--
	if c.leftTicks > 0 {
		return
	}
	switch c.phase {
	case match.Warmup:
		r.beginPlay()
	case match.Playing:
		r.endMatch(r.leader())
	case match.Results:
		c.over = true
	}
}

// beginPlay ends the warm-up, in which nothing counts.
func (r *Referee) beginPlay() {
	r.clock.phase = match.Playing
	r.clock.leftTicks = r.settings.LengthS * sim.TickRate
	r.match.Began = true
	r.match.State.Scores = [sim.MaxTeams]int{}
	r.results = results{beganAt: r.history.Newest().Age}
	r.news.Began = true
	r.config.Journal.Add(journal.Entry{Kind: journal.Began})
	for _, c := range r.roster.Slots() {
		if c != nil && c.Score != (scoring.Score{}) {
			c.Score = scoring.Score{}
			r.news.addScores(c)
		}
	}
	for _, c := range r.roster.Connected() { // also those who are loading after a rejoin
		c.Standing = roster.Standing{Penalty: roster.Penalty{FormerID: c.Penalty.FormerID}}
	}
	r.config.Log.Info("match began", "mode", r.modeName, "map", r.world.Level().Name())
}

func (r *Referee) endMatch(won outcome) {
	if r.clock.phase == match.Results {
		return
	}
	if int(won.team) > r.teams.Count() { // sim.Solo too
		won.team = sim.NoTeam
	}
	if r.clock.phase == match.Playing {
		r.report(Result{Winner: won.team, WinnerName: won.name}, won)
	}
	r.clock = clock{phase: match.Results, leftTicks: r.settings.ResultsS * sim.TickRate, outcome: won}
	r.news.Ended = true
	// A client stops counting kills when it hears of the end, which may reach it before the last kills do.
	r.news.addScores(r.roster.Slots()...)
	r.config.Journal.Add(journal.Entry{Kind: journal.Ended, Team: won.team, Player: won.id})
	r.config.Log.Info("match ended", "mode", r.modeName, "map", r.world.Level().Name(), "winner", won.team, winnerAttr(won),
		"scores", slices.Clone(r.match.State.TeamScores()))
}

// winnerAttr returns the winning player for a log line, which leaves it out if there is none.
func winnerAttr(won outcome) slog.Attr {
	if won.id == 0 {
		return slog.Attr{}
	}
	return slog.String("winner_name", won.name)
}

// updateState sets the fields of the state that the server owns, overriding any change by the mode. While the result is
// being saved, the phase is still reported as play.
func (r *Referee) updateState() {
	state := &r.match.State
	state.Mode = r.modeName
	state.Phase = r.clock.phase
	state.Teams = r.teams
	state.LeftS = (r.clock.leftTicks + sim.TickRate - 1) / sim.TickRate
	won := r.clock.outcome
	if r.results.savingTicks > 0 {
		state.Phase = match.Playing
		state.LeftS = 0
		won = outcome{}
	}
	state.Winner = won.team
	state.WinnerID = won.id
	state.WinnerName = won.name
}
