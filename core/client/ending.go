package client

import (
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/wire"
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
	// ServerFull means that every slot is taken.
	ServerFull
	// BadMap means that the server's map could not be loaded.
	BadMap
	// ServerStopped means that the server shut down.
	ServerStopped
	// Dismissed is any other end that the server chose.
	Dismissed
	// Replaced means that another connection came with this one's RejoinKey.
	Replaced
	// BadResource means that a file differs from the server's manifest. The text names it.
	BadResource
	// BadPassword means that the server wants another password.
	BadPassword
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
	case transport.TimedOut, transport.Overflowed:
		return Ending{TimedOut, "the connection timed out"}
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
	case schema.ReasonShuttingDown, schema.ReasonDraining:
		return Ending{ServerStopped, m.Detail}
	default:
		return Ending{Dismissed, m.Detail}
	}
}
