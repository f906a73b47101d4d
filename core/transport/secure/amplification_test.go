//go:build cgo

package secure_test

import (
	"net/netip"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/core/transport/secure"
)

// ENet's acknowledgements can be guessed, so an attacker who spoofs an address can get as far as the hello
// without seeing a reply. Here a real client plays the attacker, and goes silent after some of its datagrams.
func TestAnUnprovenAddressGetsAtMostTwiceWhatItSent(t *testing.T) {
	t.Run("IPv4", func(t *testing.T) { wantAtMostTwice(t, (*netsim.Network).Listen, 28) })
	t.Run("IPv6", func(t *testing.T) { wantAtMostTwice(t, (*netsim.Network).Listen6, 48) })
}

func wantAtMostTwice(t *testing.T, listen func(*netsim.Network) *netsim.Socket, headerBytes int) {
	for _, c := range []struct {
		name      string
		datagrams int
		encrypted bool
	}{{"a connect", 1, false}, {"a connect and its acknowledgement", 2, false}, {"those and a hello", 2, true}} {
		s := newStack(t, 4, 1)
		datagrams := 0
		sent := 0
		replied := 0
		s.Network.Filter = func(from, _ netip.AddrPort, data []byte) bool {
			if from == s.addr {
				replied += len(data) + headerBytes
			} else {
				datagrams++
				if datagrams <= c.datagrams {
					sent += len(data) + headerBytes
				}
			}
			return from == s.addr || datagrams <= c.datagrams
		}
		plain := must(enet.Dial(listen(s.Network), s.addr, 2))
		host := transport.Host(plain)
		if c.encrypted {
			host = secure.Client(plain, nil, seeded(2))
		}
		client := s.Add(host)
		s.Run(20 * time.Second)
		t.Logf("%s: %d bytes got %d", c.name, sent, replied)
		if replied > 2*sent || len(client.Peers()) != 1 || len(s.server.Events) != 0 {
			t.Errorf("%s: too much, or the client connected %d times and the server saw %+v", c.name, len(client.Peers()), s.server.Events)
		}
	}
}

func TestAHandshakeOutlastsTheLossOfItsReplies(t *testing.T) {
	for lost := range 8 {
		s, replies := newStack(t, 1, 1), 0
		s.Network.Filter = func(from, _ netip.AddrPort, data []byte) bool {
			if from != s.addr || len(data) < 96 {
				return true
			}
			replies++
			return replies > lost
		}
		s.join(1, typical)
	}
}
