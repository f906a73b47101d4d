package session

import (
	"slices"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

const (
	// scoresPerTick keeps a mode that scores all the time from crowding out the snapshots.
	scoresPerTick = 2
	// scoresAtOnce, at 16 bytes each, fit within what a client's credit may be overdrawn by.
	scoresAtOnce = 128
)

// A Member is someone in the match.
type Member struct {
	ID   sim.ID
	Team sim.Team
	// Name and Cosmetics are a user's text.
	Name, Cosmetics string
	// Kills counts enemies. Score is that, less one for each kill of oneself or a teammate.
	Kills, Deaths, Score int
}

// Roster implements Post.
func (s *Session) Roster() []Member {
	var members []Member
	for _, c := range s.bySlot {
		if c != nil {
			score := c.standing.score
			members = append(members, Member{c.id, c.team, c.name, c.cosmetics, score.Kills, score.Deaths, score.Points})
		}
	}
	return members
}

// player returns nil for an id that is no one's now.
func (s *Session) player(id sim.ID) *client {
	if slot := id.Slot(); slot < len(s.bySlot) && s.bySlot[slot] != nil && s.bySlot[slot].id == id {
		return s.bySlot[slot]
	}
	return nil
}

func (s *Session) scoreOf(id sim.ID) (*scoring.Score, sim.Team) {
	if c := s.player(id); c != nil {
		return &c.standing.score, c.team
	}
	return nil, sim.NoTeam
}

// countKills does what every client does with the same events, so scores need not be sent.
// After the match's end nothing counts, which a client may not know yet.
func (s *Session) countKills(events []sim.Event) {
	for _, e := range events {
		if e.Kind == sim.Killed && s.referee.phase == match.Results {
			s.announceScores(s.player(e.Actor), s.player(e.Target))
		} else if e.Kind == sim.Killed {
			killer, killerTeam := s.scoreOf(e.Actor)
			victim, victimTeam := s.scoreOf(e.Target)
			scoring.CountKill(killer, victim, killerTeam != victimTeam)
		}
	}
}

// oweScore notes that the client cannot have counted another's score.
func (c *client) oweScore(other *client) {
	if slot := other.id.Slot(); c.stage != greeting && !c.standing.owes[slot] {
		c.standing.owed = append(c.standing.owed, uint16(slot))
		c.standing.owes[slot] = true
	}
}

// announceScores skips nil.
func (s *Session) announceScores(whose ...*client) {
	for _, who := range whose {
		for i := 0; who != nil && i < len(s.clients); i++ {
			s.clients[i].oweScore(who)
		}
	}
}

func (s *Session) award(c *client, points int) {
	const most = 1 << 30
	total := min(max(c.standing.score.Points+min(max(points, -most), most), -most), most)
	s.journal.note(Note{Kind: NoteScore, Player: c.id, Amount: total - c.standing.score.Points})
	c.standing.score.Points = total
	s.announceScores(c)
}

func (s *Session) clearScores() {
	s.journal.note(Note{Kind: NoteBegan})
	s.referee.ledger = ledger{beganAt: s.history.Newest().Age}
	for _, c := range s.bySlot {
		if c != nil && c.standing.score != (scoring.Score{}) {
			c.standing.score = scoring.Score{}
			s.announceScores(c)
		}
	}
	for _, c := range s.clients { // also those on the way back
		c.standing.score = scoring.Score{}
		c.standing.penalty = penalty{formerID: c.standing.penalty.formerID}
	}
	s.clearAbsentStandings()
}

// clearAbsentStandings is for when play starts afresh. Those who are away keep only their teams.
func (s *Session) clearAbsentStandings() {
	for i := range s.returns.absences {
		a := &s.returns.absences[i]
		a.score = scoring.Score{}
		a.penalty = penalty{}
	}
}

func (s *Session) sendScores(c *client) {
	// A Killed event that is still queued would be counted twice.
	age := s.history.Newest().Age
	if len(c.standing.owed) == 0 || len(c.events) > 0 || age < c.scoresAt {
		return
	}
	var scores wire.Scores
	count := min(len(c.standing.owed), scoresAtOnce)
	for _, slot := range c.standing.owed[:count] {
		c.standing.owes[slot] = false
		if who := s.bySlot[slot]; who != nil {
			scores.Standings = append(scores.Standings, wire.Standing{Player: who.id, Score: who.standing.score})
		}
	}
	c.standing.owed = slices.Delete(c.standing.owed, 0, count)
	c.scoresAt = age + uint32(len(scores.Standings)/scoresPerTick)
	s.send(c, &scores)
}
