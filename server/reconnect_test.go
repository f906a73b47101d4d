//go:build cgo

package server_test

import (
	"crypto/rand"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/transport/udp"
	"github.com/salient-net/salient/server"
)

// keepOn steps until a condition holds. Its deadline only keeps a failing test from hanging.
func keepOn(t *testing.T, done func(*dial.Reconnector) bool, players ...*dial.Reconnector) {
	t.Helper()
	for began := time.Now(); ; time.Sleep(2 * time.Millisecond) {
		for _, player := range players {
			player.Step(time.Since(origin))
		}
		late := slices.IndexFunc(players, func(player *dial.Reconnector) bool { return !done(player) })
		if late < 0 {
			return
		}
		if ending := players[late].Ending(); ending != nil || time.Since(began) > time.Minute {
			t.Fatalf("player %d is still waiting; ending: %v", late, ending)
		}
	}
}

func isPlaying(r *dial.Reconnector) bool { return r.Session().State() == client.Playing }
func hasEnded(r *dial.Reconnector) bool  { return r.Ending() != nil }

func stay(t *testing.T, s *server.Server) *dial.Reconnector {
	t.Helper()
	r := dial.NewReconnector(visit(t, s, dial.Options{}), nil)
	t.Cleanup(func() { r.Close() })
	keepOn(t, isPlaying, r)
	return r
}

// startInPlaceOf starts a server at the address of one that has stopped.
func startInPlaceOf(t *testing.T, stopped *server.Server, config server.Config) *server.Server {
	t.Helper()
	config.Listen = stopped.Addr().String()
	config.Map = "courtyard"
	s, err := server.Start(config)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func TestAClientThatFreezesIsToldThatItTimedOutAndComesBack(t *testing.T) {
	t.Parallel()
	s := start(t, server.Config{})
	r := stay(t, s)
	key := r.Session().RejoinKey()
	time.Sleep(12 * time.Second)
	keepOn(t, (*dial.Reconnector).Reconnecting, r)
	if ending := r.Session().Ending(); ending.Reason != client.TimedOut {
		t.Errorf("the client was told %q", ending)
	}
	keepOn(t, isPlaying, r)
	if r.Session().RejoinKey() != key {
		t.Error("it came back as another player")
	}
}

func TestClientsComeBackAfterARestart(t *testing.T) {
	t.Parallel()
	config := server.Config{State: t.TempDir()}
	s := start(t, config)
	var players []*dial.Reconnector
	for range 8 {
		players = append(players, stay(t, s))
	}
	must(t, s.Close())
	keepOn(t, (*dial.Reconnector).Reconnecting, players...)
	s = startInPlaceOf(t, s, config)
	keepOn(t, isPlaying, players...)
	if in := len(s.Players()); in != len(players) {
		t.Errorf("the server has %d of %d players", in, len(players))
	}
}

func TestAReconnectRefusesAServerWithAnotherKey(t *testing.T) {
	t.Parallel()
	s := start(t, server.Config{})
	conn, r := visit(t, s, dial.Options{}), stay(t, s)
	must(t, s.Close())
	startInPlaceOf(t, s, server.Config{})

	// A refusal does not make the next attempt forget the key.
	for range 2 {
		next, err := conn.Reconnect(t.Context())
		must(t, err)
		defer next.Close()
		conn = next
		stepUntil(t, conn, func() bool { return conn.Session().State() >= client.Playing })
		if ending := conn.Session().Ending(); ending == nil || ending.Reason != client.Insecure || conn.Failure() != dial.WrongKey {
			t.Fatalf("ending: %v", ending)
		}
	}
	keepOn(t, hasEnded, r)
	if r.Ending().Reason != client.Insecure {
		t.Errorf("the Reconnector's ending: %v", r.Ending())
	}
}

func TestAPlayerWhoIsKickedOrReplacedStaysOut(t *testing.T) {
	t.Parallel()
	s := start(t, server.Config{})
	kicked, replaced := stay(t, s), stay(t, s)
	must(t, s.Kick(kicked.Session().ID(), "no reason"))
	visit(t, s, dial.Options{RejoinKey: replaced.Session().RejoinKey()})
	keepOn(t, hasEnded, kicked, replaced)
	if kicked.Ending().Reason != client.Dismissed || replaced.Ending().Reason != client.Replaced {
		t.Errorf("the endings are %q and %q", kicked.Ending(), replaced.Ending())
	}
}

func TestAServerThatStaysDownIsTriedForAMinute(t *testing.T) {
	t.Parallel()
	s := start(t, server.Config{})
	attempts := 0
	r := dial.NewReconnectorOver(visit(t, s, dial.Options{}), s.Addr().String(), nil, func(address string, options dial.Options) (*dial.Conn, error) {
		attempts++
		socket, remote, err := udp.Dial(t.Context(), address)
		must(t, err)
		return dial.Over(socket, remote, options, rand.Reader)
	})
	keepOn(t, isPlaying, r)
	must(t, s.Close())
	keepOn(t, (*dial.Reconnector).Reconnecting, r)
	silent, err := udp.Listen(s.Addr().String())
	must(t, err)
	defer silent.Close()

	lostAt, waited := time.Since(origin), time.Duration(0)
	for ; r.Ending() == nil && waited < 2*time.Minute; waited += 10 * time.Millisecond {
		r.Step(lostAt + waited)
	}
	if waited < 59*time.Second || waited > 66*time.Second || attempts < 9 || attempts > 12 || r.Ending().Reason != client.NoAnswer {
		t.Errorf("after %v and %d attempts, the ending is %v", waited, attempts, r.Ending())
	}
}
