package client

import (
	"fmt"
	"time"

	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// This file takes the server's events to the parts that keep them, and from there to the game.

// receiveEvents passes the server's events on to the game, but for those that it has been shown already as predicted.
func (s *Session) receiveEvents(now time.Duration, m *wire.Events) {
	if s.state == Joining {
		s.watchdog.feed(now) // this is progress: the players ahead in the queue are entering the match
	}
	declaration := s.config.Game.Declaration()
	if s.world != nil {
		declaration = s.world.Declaration()
	}
	for i := range m.Events {
		e := &m.Events[i]
		event, ok := e.ForGame(declaration)
		switch {
		case e.IsGames() && s.world == nil: // it happened while this client was loading the map
		case !ok || e.Weapon != 0 && (s.welcome == nil || int(e.Weapon) > len(s.welcome.Rules.Weapons)):
			s.stats.Malformed++
		case event.Kind == GameEvent:
			s.effects.casualties.observe(e.Tick, &event)
			s.receiveGameEvent(e.Tick, &event)
		default:
			s.roster.apply(*e, &event, s.scoring(), s.matchState.Phase != match.Results)
			if s.recordsPast() {
				s.killCam.recordEvent(e.Tick, &event, s.ID())
			}
			if shown := s.effects.confirm(e.Tick, &event); !shown {
				s.events.add(event)
			}
		}
	}
	s.effects.countEvents(len(m.Events))
}

func (s *Session) scoring() match.Scoring {
	if s.welcome == nil {
		return match.Scoring{}
	}
	return s.welcome.Scoring
}

func (s *Session) receiveGameEvent(tick sim.Tick, e *Event) {
	switch {
	case s.state == Playing && s.predictedEvents.confirm(tick, e):
	case s.state == Playing && s.isDrawnInThePresent(e):
		s.events.add(*e)
	default:
		s.delayedEvents.add(tick, e, &s.events)
	}
}

// isDrawnInThePresent reports whether an event's source is the match, the local player or theirs, or a predicted
// entity.
func (s *Session) isDrawnInThePresent(e *Event) bool {
	if e.Actor == 0 || e.Target == s.ID() {
		return true
	}
	newest := s.predictor.newest()
	source := newest.Entity(e.Actor)
	return source != nil && sim.Internal.IsPredicted(s.world, s.ID(), localPlayer(newest), source)
}

// releaseEvents gives the game the delayed events whose tick is drawn by now. The session must be Playing.
func (s *Session) releaseEvents() {
	if s.config.Others == Predicted {
		s.delayedEvents.releaseAll(&s.events)
	} else {
		s.delayedEvents.releaseUntil(s.views.drawnTick(), &s.events)
	}
}

// endGameEvents settles all of the game's events, at the end of a match or of the session.
func (s *Session) endGameEvents() {
	s.predictedEvents.cancelAll()
	s.delayedEvents.releaseAll(&s.events)
}

// reportFault tells the game of the first hook that fails in a match. The server's snapshots correct what it left
// undone.
func (s *Session) reportFault() {
	if fault := s.world.Fault(); fault != nil && !s.faultReported {
		s.faultReported = true
		s.events.add(Event{Kind: HookFailed, Actor: fault.Source, Name: wire.Printable(fmt.Sprintf("%.400s", fault.Error()))})
	}
}

// watchScripts starts to collect the failures and the time of the scripts in the match's world.
func (s *Session) watchScripts() {
	s.scriptOutput = s.loader.scripts.game.Output(s.world)
	if s.config.Clock != nil {
		s.scriptOutput.SetClock(s.config.Clock)
	}
}

// reportScript tells the game of a script's failure. What scripts print is left to the server, whose ticks are final.
func (s *Session) reportScript(r scripted.Report) {
	if r.Failure {
		s.events.add(Event{Kind: ScriptFailed, Name: wire.Printable(fmt.Sprintf("%.400s", r.String()))})
	}
}
