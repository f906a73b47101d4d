//go:build cgo

package server_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/server"
)

var origin = time.Now()

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, config server.Config) *server.Server {
	t.Helper()
	config.Listen = "127.0.0.1:0"
	config.Map = "courtyard"
	s, err := server.Start(config)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

// stepUntil steps until a condition holds. Its deadline only keeps a failing test from hanging.
func stepUntil(t *testing.T, conn *dial.Conn, done func() bool) {
	t.Helper()
	for began := time.Now(); !done(); time.Sleep(2 * time.Millisecond) {
		conn.Step(time.Since(origin))
		if time.Since(began) > time.Minute {
			t.Fatalf("still waiting; ending: %v", conn.Session().Ending())
		}
	}
}

// visit returns a connection that is in the match, or has been refused.
func visit(t *testing.T, s *server.Server, options dial.Options) *dial.Conn {
	t.Helper()
	options.Name = "visitor"
	conn, err := dial.Open(t.Context(), s.Addr().String(), options)
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	stepUntil(t, conn, func() bool { return conn.Session().State() >= client.Playing })
	return conn
}

func TestAClientReconnectsAndTalksToTheGameOverUDP(t *testing.T) {
	s := start(t, server.Config{MaxPlayers: 1, Mail: func(post server.Post, received []server.Message) {
		for _, m := range received {
			if err := post.Send(server.Player(m.From), m.Name, m.Data); err != nil {
				t.Error(err)
			}
		}
	}})
	first := visit(t, s, dial.Options{ServerKey: s.Key()})
	conn, err := first.Reconnect(t.Context())
	must(t, err)
	defer conn.Close()
	session := conn.Session()
	stepUntil(t, conn, func() bool { return session.State() >= client.Playing })
	if session.RejoinKey() != first.Session().RejoinKey() || len(s.Roster()) != 1 {
		t.Fatalf("not recognised; ending: %v", session.Ending())
	}

	name := strings.Repeat("n", 32)
	must(t, s.Say(server.Everyone(), "welcome back"))
	must(t, session.Send(name, make([]byte, client.MaxMessageBytes)))
	var got []client.Message
	stepUntil(t, conn, func() bool {
		got = slices.DeleteFunc(append(got, session.Messages()...), func(m client.Message) bool { return strings.HasPrefix(m.Name, "salient.") })
		return len(got) == 2
	})
	if got[0].Text != "welcome back" || got[1].Name != name || len(got[1].Data) != client.MaxMessageBytes {
		t.Errorf("got %+v", got)
	}

	other := start(t, server.Config{})
	if visit(t, other, dial.Options{}).Session().RejoinKey() == session.RejoinKey() {
		t.Error("two servers gave the same first rejoin key")
	}
	if e := visit(t, other, dial.Options{ServerKey: s.Key()}).Session().Ending(); e == nil || e.Reason != client.Insecure {
		t.Errorf("with another server's key: %v", e)
	}
	must(t, s.Close())
	if s.Say(server.Everyone(), "too late") == nil {
		t.Error("a closed server took text")
	}
}
