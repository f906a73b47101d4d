package session

import (
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/aimreview"
	"github.com/salient-net/salient/server/internal/match/evidence"
)

// reportKills passes a tick's deaths on as evidence, but for those among the server's own bots.
func (s *Session) reportKills(events []sim.Event) {
	for i := range events {
		e := &events[i]
		if e.Kind != sim.Killed {
			continue
		}
		killer, victim := s.roster.Player(e.Actor), s.roster.Player(e.Target)
		if (killer == nil || killer.Bot) && (victim == nil || victim.Bot) {
			continue
		}
		kill := evidence.Event{
			Kind: evidence.Kill, Action: e.Cause.Name(), Player: killer.Person(), Target: victim.Person(),
			Headshot: e.Zone == sim.Head, DistanceM: e.DistanceM,
		}
		if killer != nil && victim != nil && killer != victim && killer.Team.Allied(victim.Team) {
			kill.Kind = evidence.TeamKill
		}
		if e.Weapon > 0 {
			kill.Weapon = s.world.Rules().Weapons[e.Weapon-1].Name
		}
		s.lifecycle.evidence.Report(kill)
	}
}

// SetAimChecks says which kinds of aim are flagged from now on.
func (s *Session) SetAimChecks(checks []aimreview.Check) { s.aimReview.SetChecks(checks) }

// Person describes one of the match's players for the evidence stream, or no one.
func (s *Session) Person(id sim.ID) evidence.Person { return s.roster.Player(id).Person() }
