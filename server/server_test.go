//go:build cgo

package server_test

import (
	"fmt"
	"net"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/server"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestAClientPlaysOverUDPThroughJunkUntilTheServerStops(t *testing.T) {
	s, err := server.Start(server.Config{Listen: "127.0.0.1:0", Map: "courtyard", Workers: 2})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	conn, err := dial.Open(t.Context(), s.Addr().String(), dial.Options{Name: "walker"})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	session, began := conn.Session(), time.Now()
	// The deadline only keeps a failure from hanging.
	until := func(what string, controls client.Controls, done func() bool) {
		t.Helper()
		for ; !done(); time.Sleep(2 * time.Millisecond) {
			if time.Since(began) > time.Minute {
				t.Fatalf("still waiting until %s; ending: %v", what, session.Ending())
			}
			session.SetControls(time.Since(began), controls)
			conn.Step(time.Since(began))
		}
	}
	until("it is in", client.Controls{}, func() bool { return session.State() == client.Playing })
	spawn, _ := session.Confirmed()

	junk, err := net.Dial("udp4", s.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer junk.Close()
	for i := range 20 {
		fmt.Fprintf(junk, "%*s", 1+50*i, "x")
	}
	until("the junk is counted", client.Controls{}, func() bool { return s.Stats().BadPackets == 20 })

	walk := client.Controls{Forward: 1, Yaw: spawn.SpawnYaw}
	until("it has walked", walk, func() bool { return s.Frame().Player(session.ID()).Feet.Sub(spawn.Feet).Length() > 0.5 })
	until("both sides rest in one place", client.Controls{}, func() bool {
		predicted, _ := session.Predicted()
		truth := s.Frame().Player(session.ID())
		return truth.Velocity.Length() == 0 && predicted.Feet == truth.Feet
	})

	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	until("it has ended", walk, func() bool { return session.Ending() != nil })
	if session.Ending().Reason != client.ServerStopped {
		t.Errorf("ending: %v", session.Ending())
	}
}

func ExampleStart() {
	s, err := server.Start(server.Config{Listen: "127.0.0.1:0", Map: "courtyard"})
	if err != nil {
		panic(err)
	}
	defer s.Close()
	fmt.Println(s.Stats().Players, "players on", s.Addr().Addr())
	// Output: 0 players on 127.0.0.1
}
