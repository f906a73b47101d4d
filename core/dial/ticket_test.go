//go:build cgo

package dial

import (
	"bytes"
	"encoding/base64"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/core/transport/secure"
)

func TestATicketGoesOnlyToTheKeyThatItNames(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	named, err := secure.GenerateKey(random)
	check(t, err)
	other, err := secure.GenerateKey(random)
	check(t, err)
	public := named.Public()
	ticket := credential.TicketPrefix + base64.RawURLEncoding.EncodeToString(append(public[:], "claims and a signature"...))

	// visit connects to a server with a given key, and returns everything that the server receives.
	visit := func(key secure.Key, options Options) (conn *Conn, read []byte) {
		network := netsim.NewNetwork()
		socket := network.Listen()
		plain, err := enet.Listen(socket, 2, 1)
		check(t, err)
		server := secure.Server(plain, key, random)
		defer server.Close()
		options.Name = "Ann"
		options.Ticket = ticket
		conn, err = Over(network.Listen(), socket.Addr(), options, random)
		check(t, err)
		t.Cleanup(func() { conn.Close() })
		for now := time.Duration(0); now < time.Second; now += 5 * time.Millisecond {
			conn.Step(now)
			for _, event := range server.Poll(now) {
				read = append(read, event.Data...)
			}
			server.Flush(now)
		}
		return conn, read
	}

	if _, read := visit(named, Options{}); !bytes.Contains(read, []byte(ticket)) {
		t.Error("the server that the ticket names did not get it")
	}
	for _, options := range []Options{{}, {ServerKey: other.Public().String()}} {
		conn, read := visit(other, options)
		if len(read) > 0 {
			t.Errorf("another server read %q", read)
		}
		if ending := conn.Session().Ending(); ending == nil || ending.Reason != client.TicketWrongServer || conn.Failure() != TicketRefused {
			t.Errorf("ending: %v", ending)
		}
	}
}
