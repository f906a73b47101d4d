package server

import (
	"errors"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/messaging"
	"github.com/salient-net/salient/server/internal/match/roster"
)

type (
	// A Post sends to players, with Send and Say, and lists them, with Roster. Config.Mail is given
	// one for the tick loop, and a Server is one for any other goroutine.
	Post = messaging.Post
	// An Audience comes from Everyone, Team or Player.
	Audience = roster.Audience
	// A Message is something that the player From, of Team, sent: chat with its Text, or a GameMessage or a
	// PlayerMessage with its Name and Data. Setting Withhold keeps chat or a PlayerMessage from the players.
	Message = messaging.Message
	// A MessageKind says what a Message is.
	MessageKind = messaging.MessageKind
	// A Member is a player's ID, Team, Name, Kills, Deaths and Score.
	Member = roster.Member
	// A BacklogError names the Players who did not get something, because 64 KiB were already
	// waiting for each. The rest of the audience got it.
	BacklogError = messaging.BacklogError
)

// The kinds of message.
const (
	AllChat       = messaging.AllChat
	TeamChat      = messaging.TeamChat
	GameMessage   = messaging.GameMessage
	SquadChat     = messaging.SquadChat
	PlayerMessage = messaging.PlayerMessage
)

// Everyone is all the players in the match.
func Everyone() Audience { return roster.Everyone() }

// Team is the players of one team.
func Team(team sim.Team) Audience { return roster.Team(team) }

// Player is one player.
func Player(id sim.ID) Audience { return roster.Player(id) }

// Send sends a message of the game's own: a printable name of 1 to 32 bytes, and up to 1,024 bytes
// of data. It arrives once and in order, unless the player's connection ends first. The error is a
// *BacklogError if it went to only some of the audience.
func (s *Server) Send(to Audience, name string, data []byte) error {
	return s.whileOpen(func() error { return s.session.Send(to, name, data) })
}

// Say is Send for a line to show: printable UTF-8 of up to 256 bytes.
func (s *Server) Say(to Audience, text string) error {
	return s.whileOpen(func() error { return s.session.Say(to, text) })
}

func (s *Server) whileOpen(send func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case <-s.stop:
		return errors.New("the server is closed")
	default:
		return send()
	}
}

// Roster returns everyone in the match, in the order of their slots.
func (s *Server) Roster() []Member {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.session.Roster()
}
