//go:build cgo

package server_test

import (
	"context"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport/netnstest"
	"github.com/salient-net/salient/core/transport/query"
	"github.com/salient-net/salient/server"
)

// serveEverywhere starts a server on all addresses, and returns how to reach it at one.
func serveEverywhere(t *testing.T, config server.Config) (at func(ip string) string) {
	config.Listen = "0.0.0.0:0"
	config.Map = "courtyard"
	s, err := server.Start(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return func(ip string) string { return netip.AddrPortFrom(netip.MustParseAddr(ip), s.Addr().Port()).String() }
}

// A jumper is a client that jumps, to prove that packets get through in both directions.
type jumper struct {
	conn  *dial.Conn
	began time.Time
}

func newJumper(t *testing.T, address, name string) jumper {
	conn, err := dial.Open(t.Context(), address, dial.Options{Name: name})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return jumper{conn, time.Now()}
}

// jump presses the button until the server has confirmed a jump, and then waits for the landing.
func (w jumper) jump(t *testing.T) {
	t.Helper()
	session := w.conn.Session()
	for _, rising := range []bool{true, false} {
		for done := false; !done; time.Sleep(2 * time.Millisecond) {
			now := time.Since(w.began)
			if session.Ending() != nil || now > time.Minute {
				t.Fatalf("after %v the session is in the state %d: %v", now, session.State(), session.Ending())
			}
			var controls client.Controls
			if rising && now/(100*time.Millisecond)%2 == 0 {
				controls.Buttons = sim.Jump
			}
			session.SetControls(now, controls)
			w.conn.Step(now)
			own, _ := session.Confirmed()
			done = session.State() == client.Playing && (own.Velocity.Y > 0) == rising
		}
	}
}

func TestAServerOnEveryAddressAnswersFromTheOneThatWasDialled(t *testing.T) {
	if !netnstest.Enter(t) {
		return
	}
	netnstest.SetAddress(t, "192.0.2.1/24")
	at := serveEverywhere(t, server.Config{Name: "everywhere"})
	for _, ip := range []string{"127.0.0.2", "192.0.2.7", "127.0.0.1"} {
		newJumper(t, at(ip), "via "+ip).jump(t)
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		status, err := query.Ask(ctx, at(ip))
		cancel()
		if err != nil || status.Name != "everywhere" {
			t.Errorf("the status at %s is %+v: %v", ip, status, err)
		}
	}
}

func TestAPlayerGoesOnWhenTheirMachineGetsANewAddress(t *testing.T) {
	if !netnstest.Enter(t) {
		return
	}
	netnstest.SetAddress(t, "192.0.2.200/24")
	admitted := make(chan string, 8)
	at := serveEverywhere(t, server.Config{Admit: func(addr netip.Addr, _ string) error {
		admitted <- addr.String()
		return nil
	}})
	player := newJumper(t, at("192.0.2.7"), "Ann")
	player.jump(t)
	netnstest.SetAddress(t, "192.0.2.1/25")
	player.jump(t)
	player.jump(t)
	var asked []string
	for len(admitted) > 0 {
		asked = append(asked, <-admitted)
	}
	if !slices.Equal(slices.Compact(asked), []string{"192.0.2.200", "192.0.2.1"}) {
		t.Errorf("the server admitted the addresses %v", asked)
	}
}
