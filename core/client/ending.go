package client

import (
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// A Reason is the kind of an Ending, for code to act on.
type Reason uint8

// The reasons.
const (
	// Left means that this side called Leave.
	Left Reason = iota + 1
	// NoAnswer means that no server answered at the address.
	NoAnswer
	// TimedOut means that one side stopped hearing from the other.
	TimedOut
	// Insecure means that encryption failed, or the server had the wrong key.
	Insecure
	// VersionMismatch means that the server runs another protocol or simulation.
	VersionMismatch
	// ServerFull means that every slot is taken, and the player cannot wait for one.
	ServerFull
	// BadMap means that the server's map could not be loaded.
	BadMap
	// ServerStopped means that the server shut down.
	ServerStopped
	// Dismissed means that the server ended the session for any other reason.
	Dismissed
	// Replaced means that another connection came with this one's Key or RejoinKey, or a ticket of its account.
	Replaced
	// BadResource means that a file differs from the server's manifest. The text names it.
	BadResource
	// BadPassword means that the server wants another password.
	BadPassword
	// TicketMissing means that the server is joined only through its lobby. The next four reasons are the ways in which
	// a ticket can be refused. For each of them, ask the lobby for a new one.
	TicketMissing
	// TicketInvalid means that the ticket was altered, or is not from the server's lobby.
	TicketInvalid
	// TicketWrongServer means that it is for another server, or for this one before a restart.
	TicketWrongServer
	// TicketExpired means that the ticket has expired.
	TicketExpired
	// TicketUsed means that the ticket has already been redeemed.
	TicketUsed
	// Throttled means that this client, or its address, sent, connected or guessed at the password too fast.
	Throttled
	// WrongGame means that the server was built with another game, or another version of it. The text names both.
	WrongGame
	// BadScript means that the server's scripts could not be compiled. The text names the first fault.
	BadScript
)

// An Ending says why a session is over.
type Ending struct {
	Reason Reason
	// Text is one line for the player. It may come from the server, so show it as plain text.
	Text string
}

func (e *Ending) Error() string { return e.Text }

func endingOf(cause transport.Cause) Ending {
	switch cause {
	case transport.NoAnswer:
		return Ending{NoAnswer, "no answer: check the address and the port, and that the server is running"}
	case transport.TimedOut:
		return Ending{TimedOut, "the connection timed out"}
	case transport.Overflowed:
		return Ending{TimedOut, "the connection was too slow to keep up"}
	case transport.Stopped:
		return Ending{ServerStopped, "the server is shutting down"}
	case transport.Flooded:
		return Ending{Throttled, "this client sent more than the server allows"}
	case transport.BadHandshake, transport.WrongKey, transport.Tampered:
		return Ending{Insecure, cause.String()}
	default:
		return Ending{Dismissed, "the server closed the connection"}
	}
}

func endingOfGoodbye(m *wire.Goodbye) Ending {
	switch m.Reason {
	case schema.ReasonProtocolMismatch, schema.ReasonSimulationMismatch:
		return Ending{VersionMismatch, m.Detail}
	case schema.ReasonGameMismatch:
		return Ending{WrongGame, m.Detail}
	case schema.ReasonServerFull:
		return Ending{ServerFull, m.Detail}
	case schema.ReasonMapMismatch:
		return Ending{BadMap, m.Detail}
	case schema.ReasonJoinTimedOut:
		return Ending{TimedOut, m.Detail}
	case schema.ReasonResourceMismatch:
		return Ending{BadResource, m.Detail}
	case schema.ReasonReplaced:
		return Ending{Replaced, m.Detail}
	case schema.ReasonBadPassword:
		return Ending{BadPassword, m.Detail}
	case schema.ReasonTicketMissing:
		return Ending{TicketMissing, m.Detail}
	case schema.ReasonTicketInvalid:
		return Ending{TicketInvalid, m.Detail}
	case schema.ReasonTicketWrongServer:
		return Ending{TicketWrongServer, m.Detail}
	case schema.ReasonTicketExpired:
		return Ending{TicketExpired, m.Detail}
	case schema.ReasonTicketUsed:
		return Ending{TicketUsed, m.Detail}
	case schema.ReasonFlooding:
		return Ending{Throttled, m.Detail}
	case schema.ReasonShuttingDown, schema.ReasonDraining:
		return Ending{ServerStopped, m.Detail}
	default:
		return Ending{Dismissed, m.Detail}
	}
}
