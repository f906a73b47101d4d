package udp

import (
	"net/netip"
	"testing"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netnstest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listenEverywhere(t *testing.T, open opener) *Socket {
	server, err := listen(open, ":0")
	check(t, err)
	t.Cleanup(func() { server.Close() })
	return server
}

func dialAt(t *testing.T, open opener, server *Socket, ip string) (*Socket, netip.AddrPort) {
	client, to, err := dial(t.Context(), open, lookup, netip.AddrPortFrom(netip.MustParseAddr(ip), server.Addr().Port()).String())
	check(t, err)
	t.Cleanup(func() { client.Close() })
	return client, to
}

// wantRepliesFrom dials one server at each address. It answers each client alone, and then all in one batch.
func wantRepliesFrom(t *testing.T, addresses ...string) {
	eachKind(t, func(t *testing.T, open opener) {
		server, buf := listenEverywhere(t, open), make([]byte, 16)
		var clients []*Socket
		var replies []transport.Datagram
		for i, ip := range addresses {
			client, to := dialAt(t, open, server, ip)
			client.Send(0, to, nil)
			_, from := await(t, server, buf)
			clients = append(clients, client)
			replies = append(replies, transport.Datagram{From: server.LocalIP(), To: from, Data: []byte(ip)})
			server.SendBatch(0, replies[i:])
		}
		server.SendBatch(0, replies)
		for i, client := range clients {
			for range 2 {
				if data, from := await(t, client, buf); string(data) != addresses[i] || from.Addr().String() != addresses[i] {
					t.Errorf("the client of %s got %q from %v", addresses[i], data, from)
				}
			}
		}
	})
}

func TestRepliesLeaveFromTheLoopbackAddressThatWasDialled(t *testing.T) {
	wantRepliesFrom(t, "127.0.0.2", "127.0.0.1", "127.0.0.3")
}

func TestRepliesLeaveFromTheAddressThatWasDialled(t *testing.T) {
	if netnstest.Enter(t) {
		netnstest.SetAddress(t, "192.0.2.1/24")
		wantRepliesFrom(t, "192.0.2.7", "127.0.0.1", "192.0.2.1")
	}
}

func TestAClientGoesOnWhenItsMachineGetsANewAddress(t *testing.T) {
	if !netnstest.Enter(t) {
		return
	}
	eachKind(t, func(t *testing.T, open opener) {
		netnstest.SetAddress(t, "192.0.2.200/24")
		server, buf := listenEverywhere(t, open), make([]byte, 16)
		client, to := dialAt(t, open, server, "192.0.2.7")
		netnstest.SetAddress(t, "192.0.2.1/25")
		client.Send(0, to, nil) // this one may be lost
		client.Send(0, to, nil)
		_, from := await(t, server, buf)
		server.SendBatch(0, []transport.Datagram{{From: server.LocalIP(), To: from}})
		await(t, client, buf)
		if from.Addr().String() != "192.0.2.1" {
			t.Errorf("the client is at %v", from)
		}
	})
}
