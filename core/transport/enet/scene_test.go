//go:build cgo

package enet_test

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/internal/transporttest"
	"github.com/salient-net/salient/core/transport/netsim"
)

const ms = time.Millisecond

var (
	perfect = netsim.Conditions{}
	typical = netsim.Conditions{Latency: 80 * ms}
	awful   = netsim.Conditions{Latency: 250 * ms, Jitter: 40 * ms, Loss: 0.1, Duplicate: 0.1, Reorder: 0.1}
)

type scene struct {
	*transporttest.Harness
	server *transporttest.Node
	socket *netsim.Socket // the server's
	seed   uint32
}

type client struct {
	*transporttest.Node
	socket *netsim.Socket
	link   *netsim.Impaired
	peer   transport.Peer // the server's id for this client, once joined
}

func newScene(tb testing.TB, maxPeers int) *scene {
	s := &scene{Harness: transporttest.New(tb)}
	s.socket = s.Network.Listen()
	host, err := enet.Listen(s.socket, maxPeers, 1)
	if err != nil {
		tb.Fatal(err)
	}
	s.server = s.Add(host)
	return s
}

func (s *scene) dial(conditions netsim.Conditions) *client {
	return s.dialFrom(s.Network.Listen(), conditions)
}

func (s *scene) dialFrom(socket *netsim.Socket, conditions netsim.Conditions) *client {
	s.seed++
	c := &client{socket: socket}
	c.link = netsim.Impair(c.socket, conditions, uint64(s.seed))
	host, err := enet.Dial(c.link, s.socket.Addr(), s.seed)
	if err != nil {
		s.TB.Fatal(err)
	}
	c.Node = s.Add(host)
	return c
}

// join dials, and waits until both sides are connected.
func (s *scene) join(conditions netsim.Conditions) *client {
	s.TB.Helper()
	c, before := s.dial(conditions), len(s.server.Peers())
	s.Until(5*time.Second, "a connection", func() bool { return len(c.Peers()) == 1 && len(s.server.Peers()) > before })
	c.peer = s.server.Peers()[before]
	return c
}

func wantNumbered(t *testing.T, messages [][]byte, count int) {
	t.Helper()
	if len(messages) != count {
		t.Fatalf("got %d messages, want %d", len(messages), count)
	}
	for i, message := range messages {
		if string(message) != string(transporttest.Message(i, len(message))) {
			t.Fatalf("message %d is wrong: it is numbered %d", i, transporttest.Number(message))
		}
	}
}
