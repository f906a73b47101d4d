package mode

import (
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
)

// A PlayerMessageFilter is a Mode that decides on the messages that players send to each other. With any other, one
// that is for the sender's team, their squad or one teammate is passed on, and the rest are withheld.
type PlayerMessageFilter interface {
	// FilterPlayerMessage may change message.Data, message.Recipients and message.Withhold, and must not keep them.
	// It is not called in the results, when every message is withheld.
	FilterPlayerMessage(m *Match, message *PlayerMessage)
}

// A PlayerMessage is on its way from one player to others.
type PlayerMessage struct {
	From     sim.ID
	Audience match.Audience
	// Name and Data are whatever the client chose to send. Data may have up to 256 bytes.
	Name string
	Data []byte
	// Recipients starts as the players in the Audience.
	Recipients []sim.ID
	// Withhold starts as the server's own answer.
	Withhold bool
}
