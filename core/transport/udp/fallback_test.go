package udp

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listenAt(t *testing.T, hostport string) *Socket {
	server, err := Listen(hostport)
	check(t, err)
	t.Cleanup(func() { server.Close() })
	return server
}

// dialName dials a name that has these addresses.
func dialName(t *testing.T, port uint16, preferred netip.AddrPort, ips ...string) (*Fallback, netip.AddrPort) {
	lookup := func(context.Context, string, string) (found []netip.Addr, _ error) {
		for _, ip := range ips {
			found = append(found, netip.MustParseAddr(ip))
		}
		return found, nil
	}
	client, remote, err := dialAny(t.Context(), lookup, fmt.Sprint("name.test:", port), preferred)
	check(t, err)
	t.Cleanup(func() { client.Close() })
	return client, remote
}

// answer has the server reply to its next datagram, which it returns, and waits for the client to get the reply.
func answer(t *testing.T, now time.Duration, server *Socket, client *Fallback) string {
	t.Helper()
	buf := make([]byte, transport.MaxDatagram)
	data, from := await(t, server, buf)
	arrived := string(data)
	server.Send(now, from, []byte("answer"))
	data, from = awaitAt(t, now, client, buf)
	if string(data) != "answer" || from != client.server {
		t.Fatalf("got %q from %v", data, from)
	}
	return arrived
}

func TestADeadFamilyCostsAQuarterOfASecond(t *testing.T) {
	for _, ips := range [][]string{{"::1", "127.0.0.1"}, {"127.0.0.2", "127.0.0.3", "::1"}} {
		server := listenAt(t, netip.AddrPortFrom(netip.MustParseAddr(ips[len(ips)-1]), 0).String())
		client, remote := dialName(t, server.Addr().Port(), netip.AddrPort{}, ips...)
		client.Send(time.Hour, remote, []byte("first"))
		client.Send(time.Hour+attemptDelay-1, remote, []byte("second"))
		client.Receive(time.Hour+attemptDelay, nil)
		arrived := answer(t, time.Hour+attemptDelay, server, client)
		if arrived != "second" || client.Remote() != server.Addr() || client.StartedAt() != time.Hour+attemptDelay {
			t.Errorf("%v: %v got the %s datagram at %v", ips, client.Remote(), arrived, client.StartedAt())
		}

		client, remote = dialName(t, server.Addr().Port(), server.Addr(), ips...)
		client.Send(0, remote, []byte("first"))
		answer(t, 0, server, client) // the preferred address has no wait
	}
}

func TestOnlyTheFirstAddressToAnswerIsKept(t *testing.T) {
	four, six := listenAt(t, "127.0.0.1:0"), listenAt(t, "[::1]:0")
	client, remote, err := dialAny(t.Context(), lookup, fmt.Sprintf("nowhere.test:1, %v,%v", six.Addr(), four.Addr()), netip.AddrPort{})
	check(t, err)
	defer client.Close()
	client.Send(0, remote, []byte("hello"))
	client.Receive(attemptDelay, nil)
	_, late := await(t, six, make([]byte, 16))
	answer(t, attemptDelay, four, client)
	six.Send(0, late, []byte("late"))
	client.Send(time.Second, remote, []byte("next"))
	if arrived := answer(t, time.Second, four, client); arrived != "next" {
		t.Errorf("got %q", arrived)
	}
	if _, _, ok := six.Receive(time.Second, make([]byte, 16)); ok {
		t.Error("the slower address is still sent to")
	}
}

func TestAClientChangesFamilyWhenItsOwnFallsSilent(t *testing.T) {
	four, six := listenAt(t, "127.0.0.1:0"), listenAt(t, "[::1]:0")
	client, remote, err := dialAny(t.Context(), lookup, fmt.Sprintf("%v,%v", six.Addr(), four.Addr()), netip.AddrPort{})
	check(t, err)
	defer client.Close()
	client.Send(0, remote, nil)
	answer(t, 0, six, client)
	for range searchShare {
		client.Send(searchAfter, remote, []byte("in time"))
	}
	for range searchShare {
		client.Send(searchAfter+1, remote, []byte("in silence"))
	}
	if arrived := answer(t, searchAfter+1, four, client); arrived != "in silence" || client.Remote() != four.Addr() {
		t.Errorf("the other family got %q, and the client talks to %v", arrived, client.Remote())
	}
}

func TestAddressesAreTriedInAlternateFamilies(t *testing.T) {
	parse := func(texts ...string) (all []netip.AddrPort) {
		for _, text := range texts {
			all = append(all, netip.AddrPortFrom(netip.MustParseAddr(text), 1))
		}
		return all
	}
	got := alternateFamilies(parse("::1", "::2", "::3", "::4", "0.0.0.1", "0.0.0.2"))
	if !slices.Equal(got, parse("::1", "0.0.0.1", "::2", "0.0.0.2", "::3", "::4")) {
		t.Errorf("got %v", got)
	}
}
