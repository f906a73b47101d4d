package replay

import (
	"slices"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// maxMessages limits how many message names have their last message kept. Beyond it, the oldest message is dropped.
const maxMessages = 256

// A Member is someone who is in the match, or who last had a slot.
type Member struct {
	ID   sim.ID
	Team sim.Team
	// Name and Cosmetics were written by a user.
	Name, Cosmetics string
	scoring.Score
	Present bool
}

// A State is the roster, the scores and the messages at some tick, as built up from the annotations and events.
type State struct {
	// Members is indexed by slot.
	Members [sim.MaxPlayers]Member
	// Messages has the last of each name, oldest first.
	Messages []Annotation
	// Over is set once the match has Ended, with a Winner or none. A win by one player has a WinningPlayer.
	Over          bool
	Winner        sim.Team
	WinningPlayer sim.ID
}

// Member returns the player who has an id, or had it last, or else nil.
func (s *State) Member(id sim.ID) *Member {
	if slot := id.Slot(); id != 0 && slot < len(s.Members) && s.Members[slot].ID == id {
		return &s.Members[slot]
	}
	return nil
}

func (s *State) clone() State {
	copied := *s
	copied.Messages = slices.Clone(s.Messages)
	return copied
}

// ensureMember returns the member with an id, and makes one if the slot has another id.
func (s *State) ensureMember(id sim.ID, team sim.Team) *Member {
	m := &s.Members[id.Slot()]
	if m.ID != id {
		*m = Member{ID: id, Present: id != 0}
	}
	m.Team = team
	return m
}

func (s *State) annotate(n *Annotation) {
	switch m := s.Member(n.Player); {
	case n.Kind == Joined:
		m = s.ensureMember(n.Player, n.Team)
		m.Name = wire.Printable(n.Name)
		m.Cosmetics = n.Text()
		m.Present = n.Player != 0
	case n.Kind == Left && m != nil:
		m.Present = false
	case n.Kind == Score && m != nil:
		m.Points += n.Amount
	case n.Kind == Began:
		for i := range s.Members {
			s.Members[i].Score = scoring.Score{}
		}
	case n.Kind == Ended:
		s.Over = true
		s.Winner = n.Team
		s.WinningPlayer = n.Player
	case n.Kind == Message:
		s.Messages = slices.DeleteFunc(s.Messages, func(old Annotation) bool { return old.Name == n.Name })
		s.Messages = append(slices.Delete(s.Messages, 0, len(s.Messages)/maxMessages), *n)
	}
}

// apply advances the state by one tick. Teams come from the snapshots, as a change of team has no annotation.
func (s *State) apply(m *Update, rule match.Scoring) {
	for i := range m.Annotations {
		s.annotate(&m.Annotations[i].Annotation)
	}
	if m.Snapshot != nil {
		for i := range m.Snapshot.Players {
			s.ensureMember(m.Snapshot.Players[i].ID, m.Snapshot.Players[i].State.Team)
		}
	}
	for i := range m.Events {
		e := &m.Events[i]
		switch killer, victim := s.Member(e.Actor), s.Member(e.Target); {
		case e.Kind != sim.Killed || victim == nil || s.Over:
		case killer == nil || !killer.Present:
			scoring.CountKill(rule, nil, &victim.Score, false)
		default:
			scoring.CountKill(rule, &killer.Score, &victim.Score, killer.Team.Allied(victim.Team))
		}
	}
}

type scoreRow struct {
	Player                sim.ID
	Kills, Deaths, Points int32
}

// store returns the annotations and the rows from which restore makes the same state.
func (s *State) store() (annotations []TimedAnnotation, scores []scoreRow) {
	for _, m := range s.Members {
		if m.ID != 0 {
			name := m.Name[:min(len(m.Name), MaxNameBytes)]
			cosmetics := m.Cosmetics[:min(len(m.Cosmetics), MaxDataBytes)]
			annotations = append(annotations, TimedAnnotation{Annotation: Annotation{Kind: Joined, Player: m.ID, Team: m.Team, Name: name, Data: []byte(cosmetics)}})
			scores = append(scores, scoreRow{m.ID, int32(m.Kills), int32(m.Deaths), int32(m.Points)})
		}
		if m.ID != 0 && !m.Present {
			annotations = append(annotations, TimedAnnotation{Annotation: Annotation{Kind: Left, Player: m.ID}})
		}
	}
	for _, n := range s.Messages {
		annotations = append(annotations, TimedAnnotation{Annotation: n})
	}
	if s.Over {
		annotations = append(annotations, TimedAnnotation{Annotation: Annotation{Kind: Ended, Player: s.WinningPlayer, Team: s.Winner}})
	}
	return annotations, scores
}

func (s *State) restore(annotations []TimedAnnotation, scores []scoreRow) {
	for i := range annotations {
		s.annotate(&annotations[i].Annotation)
	}
	for _, row := range scores {
		if m := s.Member(row.Player); m != nil {
			m.Score = scoring.Score{Kills: int(row.Kills), Deaths: int(row.Deaths), Points: int(row.Points)}
		}
	}
}
