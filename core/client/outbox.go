package client

import (
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport"
)

// An outbox encodes messages and gives them to the transport, for the server.
type outbox struct {
	transport transport.Sender
	// server is zero until the transport has connected.
	server  transport.Peer
	encoder wire.Encoder
}

func (o *outbox) send(m wire.Message) { o.encoder.Send(o.transport, o.server, m) }

func (o *outbox) disconnect() { o.transport.Disconnect(o.server) }
