package dial

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/transport"
)

// A Failure classifies a connection's ending by what can be done about it.
type Failure uint8

// The failures.
const (
	// Final is an ending that a new attempt cannot or must not undo: a kick, a ban, a wrong password, a newer connection.
	Final Failure = iota
	// ConnectionLost means that the network failed, or that one side was frozen for too long.
	ConnectionLost
	// ServerStopped means that the server has stopped or is about to. It may start again, and no ticket outlives that.
	ServerStopped
	// ServerBusy means that the server is full, or has rate-limited this address.
	ServerBusy
	// TicketRefused means that the server wants a new ticket from its lobby.
	TicketRefused
	// WrongKey means that a server with another key than the pinned one answers at the address.
	WrongKey
)

// Failure classifies the session's ending. It is Final while there is none.
func (c *Conn) Failure() Failure {
	ending := c.session.Ending()
	if ending == nil {
		return Final
	}
	switch ending.Reason {
	case client.NoAnswer, client.TimedOut:
		return ConnectionLost
	case client.Insecure:
		if c.cause == transport.WrongKey {
			return WrongKey
		}
		return ConnectionLost // The handshake broke off, or data was damaged on its way.
	case client.ServerStopped:
		return ServerStopped
	case client.ServerFull, client.Throttled:
		return ServerBusy
	case client.TicketMissing, client.TicketInvalid, client.TicketWrongServer, client.TicketExpired, client.TicketUsed:
		return TicketRefused
	default:
		return Final
	}
}
