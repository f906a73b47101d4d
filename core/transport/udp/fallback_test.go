package udp

import (
	"context"
	"fmt"
	"net/netip"
	"testing"

	"github.com/salient-net/salient/core/transport"
)

func TestANamesNextAddressIsTriedWhileItsFirstIsSilent(t *testing.T) {
	server, err := Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	var twoAddresses lookupFunc = func(context.Context, string, string) ([]netip.Addr, error) {
		return []netip.Addr{netip.MustParseAddr("127.0.0.2"), server.Addr().Addr()}, nil
	}
	buf := make([]byte, transport.MaxDatagram)
	// firstToArrive sends two datagrams, and answers the first that the server gets.
	firstToArrive := func(preferred netip.AddrPort) string {
		client, remote, err := dialAny(t.Context(), twoAddresses, fmt.Sprint("two.test:", server.Addr().Port()), preferred)
		if err != nil {
			t.Fatal(err)
		}
		defer client.Close()
		client.Send(0, remote, []byte("first"))
		client.Send(0, remote, []byte("second"))
		data, from := await(t, server, buf)
		arrived := string(data)
		server.Send(0, from, []byte("answer"))
		data, from = await(t, client, buf)
		if string(data) != "answer" || from != remote || client.Remote() != server.Addr() {
			t.Errorf("got %q from %v, and the socket now talks to %v", data, from, client.Remote())
		}
		return arrived
	}
	if arrived := firstToArrive(netip.AddrPort{}); arrived != "second" {
		t.Errorf("the second address got the %s datagram", arrived)
	}
	if arrived := firstToArrive(server.Addr()); arrived != "first" {
		t.Errorf("the preferred address got the %s datagram", arrived)
	}
}
