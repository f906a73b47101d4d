package client

import (
	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// A Member is someone in the match, whether or not they are near.
type Member struct {
	ID   sim.ID
	Team sim.Team
	// Name is another user's text: show it as plain text.
	Name string
	// Cosmetics is their ticket's, or else their Config.Cosmetics, where any client may claim any.
	Cosmetics string
	// Kills counts enemies. Score is that, less one for each kill of oneself or a teammate.
	Kills, Deaths, Score int
}

// A seat keeps its last member after they leave, so that late events can still be named.
type seat struct {
	id        sim.ID
	team      sim.Team
	name      string
	cosmetics string
	score     scoring.Score
	present   bool
}

func (s *seat) member() Member {
	return Member{s.id, s.team, s.name, s.cosmetics, s.score.Kills, s.score.Deaths, s.score.Points}
}

type roster [sim.MaxPlayers]seat

// Member returns who has an id, or had it last.
func (s *Session) Member(id sim.ID) (Member, bool) {
	if seat := s.roster.find(id); seat != nil {
		return seat.member(), true
	}
	return Member{}, false
}

// Roster returns everyone in the match, the local player too, in the order of their slots.
func (s *Session) Roster() []Member {
	var members []Member
	for i := range s.roster {
		if s.roster[i].present {
			members = append(members, s.roster[i].member())
		}
	}
	return members
}

func (r *roster) find(id sim.ID) *seat {
	if slot := id.Slot(); id != 0 && slot < len(r) && r[slot].id == id {
		return &r[slot]
	}
	return nil
}

// gone reports whether a player is known to have left. Snapshots with no room for the next in their slot do not say so.
func (r *roster) gone(id sim.ID) bool {
	seat := &r[id.Slot()]
	return seat.id == id && !seat.present || seat.id != 0 && int16(seat.id.Generation()-id.Generation()) > 0
}

func (r *roster) join(e wire.Event) (again bool) {
	if seat := r.find(e.Actor); seat != nil && seat.present {
		seat.team = sim.Team(e.Amount)
		return true
	}
	r[e.Actor.Slot()] = seat{id: e.Actor, team: sim.Team(e.Amount), name: e.Name, cosmetics: e.Cosmetics, present: true}
	return false
}

func (r *roster) leave(id sim.ID) (name string) {
	r[id.Slot()].present = false
	return r[id.Slot()].name
}

func (r *roster) scoreOf(id sim.ID) (*scoring.Score, sim.Team) {
	if seat := r.find(id); seat != nil && seat.present {
		return &seat.score, seat.team
	}
	return nil, sim.NoTeam
}

func (r *roster) countKill(actor, target sim.ID) {
	killer, killerTeam := r.scoreOf(actor)
	victim, victimTeam := r.scoreOf(target)
	scoring.CountKill(killer, victim, killerTeam != victimTeam)
}

func (r *roster) receive(m *wire.Scores) {
	for _, standing := range m.Standings {
		if seat := r.find(standing.Player); seat != nil {
			seat.score = standing.Score
		}
	}
}
