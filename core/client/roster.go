package client

import (
	"github.com/salient-net/salient/core/match"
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
	// Cosmetics comes from their ticket, or else from their Config.Cosmetics, which nothing verifies.
	Cosmetics string
	// Kills counts the enemies killed. Score has what the mode gives for kills, and its other points.
	Kills, Deaths, Score int
}

// A roster has the name, team and score of everyone in the match, by slot.
type roster [sim.MaxPlayers]rosterEntry

// A rosterEntry stays after its player has left, so that late events can still be named.
type rosterEntry struct {
	id        sim.ID
	team      sim.Team
	name      string
	cosmetics string
	score     scoring.Score
	present   bool
}

func (e *rosterEntry) member() Member {
	return Member{e.id, e.team, e.name, e.cosmetics, e.score.Kills, e.score.Deaths, e.score.Points}
}

func (r *roster) members() []Member {
	var members []Member
	for i := range r {
		if r[i].present {
			members = append(members, r[i].member())
		}
	}
	return members
}

// find returns the entry of an id, even if that player has left, or nil.
func (r *roster) find(id sim.ID) *rosterEntry {
	if slot := id.Slot(); id != 0 && slot < len(r) && r[slot].id == id {
		return &r[slot]
	}
	return nil
}

// hasLeft reports whether a player is known to have left. Snapshots may still list them, while there is no room to send
// the next player in their slot.
func (r *roster) hasLeft(id sim.ID) bool {
	entry := &r[id.Slot()]
	return entry.id == id && !entry.present || entry.id != 0 && int16(entry.id.Generation()-id.Generation()) > 0
}

// apply records a join, a change of team, a leave or a kill, and completes the game's event with what only the roster
// knows. Kills count only while scoring is open.
func (r *roster) apply(e wire.Event, event *Event, rule match.Scoring, scoringOpen bool) {
	switch event.Kind {
	case PlayerJoined:
		if entry := r.find(e.Actor); entry != nil && entry.present {
			entry.team = sim.Team(e.Amount)
			event.Kind = TeamChanged
			return
		}
		r[e.Actor.Slot()] = rosterEntry{id: e.Actor, team: sim.Team(e.Amount), name: e.Name, cosmetics: e.Cosmetics, present: true}
	case PlayerLeft:
		entry := &r[e.Actor.Slot()]
		entry.present = false
		event.Name = entry.name
	case Killed:
		if scoringOpen {
			killer, killerTeam := r.scoreOf(e.Actor)
			victim, victimTeam := r.scoreOf(e.Target)
			scoring.CountKill(rule, killer, victim, killerTeam.Allied(victimTeam))
		}
	default:
	}
}

func (r *roster) scoreOf(id sim.ID) (*scoring.Score, sim.Team) {
	if entry := r.find(id); entry != nil && entry.present {
		return &entry.score, entry.team
	}
	return nil, sim.NoTeam
}

func (r *roster) receiveScores(m *wire.Scores) {
	for _, standing := range m.Standings {
		if entry := r.find(standing.Player); entry != nil {
			entry.score = standing.Score
		}
	}
}
