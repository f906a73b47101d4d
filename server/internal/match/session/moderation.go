package session

import (
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/messaging"
	"github.com/salient-net/salient/server/internal/match/moderation"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/match/wordfilter"
)

// This file wires moderation to admission and messaging.

// newModerator needs the other parts to have been made.
func (s *Session) newModerator(config *Config) *moderation.Moderator {
	return moderation.New(moderation.Config{
		Roster: s.roster, History: &s.history, Post: s.messaging, State: s.referee.State, OpenSlots: s.admission.OpenSlots,
		Host: config.Moderation, Evidence: config.Evidence, Log: config.Log,
	})
}

// SetModeration replaces the settings of moderation, which are zero until then, and its word filter, which may be nil.
func (s *Session) SetModeration(settings moderation.Settings, words *wordfilter.Filter) {
	s.moderation.Apply(settings, words)
}

// refuseBanned adds the bans that the host has yet to list to its own hook, which may be nil.
func (s *Session) refuseBanned(listed func(roster.Candidate) error) func(roster.Candidate) error {
	return func(who roster.Candidate) error {
		if listed != nil {
			if err := listed(who); err != nil {
				return err
			}
		}
		return s.moderation.CheckHeld(who.LastingID)
	}
}

// refuseName puts the word filter before the game's own hook, which may be nil.
func (s *Session) refuseName(admit func(roster.Candidate) error) func(roster.Candidate) error {
	return func(who roster.Candidate) error {
		if err := s.moderation.CheckName(who.Name); err != nil || admit == nil {
			return err
		}
		return admit(who)
	}
}

// screen gives moderation the first look at what a player has sent.
func (s *Session) screen(from *roster.Client, m *messaging.Message) (pass bool) {
	switch {
	case m.Kind.IsChat():
		m.Text, pass = s.moderation.ScreenChat(lineOf(from, m.Kind, m.Text))
		return pass
	case m.Kind == messaging.PlayerMessage:
		return s.moderation.MaySendToPlayers(from)
	case m.Name == match.MotionMessage:
		s.moderation.ReceiveMotion(from, m.Data)
		return false
	}
	return true
}

func (s *Session) reportChat(from *roster.Client, written string, m *messaging.Message) {
	s.moderation.ReportChat(lineOf(from, m.Kind, written), m.Text, m.Withhold)
}

func lineOf(from *roster.Client, kind messaging.MessageKind, text string) moderation.Line {
	line := moderation.Line{From: from, Text: text}
	switch kind {
	case messaging.TeamChat:
		line.Channel = "team"
	case messaging.SquadChat:
		line.Channel = "squad"
	default:
		line.Channel = "all"
	}
	return line
}

// carryOutKicks removes those whom moderation has decided to.
func (s *Session) carryOutKicks() {
	for _, kick := range s.moderation.TakeKicks() {
		if kick.Client.IsConnected() {
			s.lifecycle.dismiss(kick.Client, schema.ReasonKicked, kick.Reason)
		}
	}
}

// RefreshMutes asks Config.Moderation again who is muted.
func (s *Session) RefreshMutes() { s.moderation.RefreshMutes() }

// Warn shows one of Players a warning from an admin.
func (s *Session) Warn(id sim.ID, text, admin string) error {
	c := s.roster.Player(id)
	if c == nil || c.Bot {
		return ErrNoPlayer
	}
	s.moderation.Warn(c, text, admin)
	return nil
}

// Pardon forgets an identity's team kills, and stops keeping it out for a ban that has just been given.
func (s *Session) Pardon(identity string) { s.moderation.Pardon(identity) }

// Votes returns those that are running.
func (s *Session) Votes() []match.Vote { return s.moderation.Votes() }

// StartMapVote holds a vote for the next map.
func (s *Session) StartMapVote() error { return s.moderation.StartMapVote() }

// CancelVotes ends every running vote with no result, and returns how many there were.
func (s *Session) CancelVotes() int { return s.moderation.CancelVotes() }
