//go:build cgo && unix

package endtoend

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/common/statedir"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/match"
)

// A stage is a point on a result's way from the server to the database.
type stage string

const (
	beforeArrival stage = "before the request arrives"
	inTransaction stage = "inside the transaction"
	afterCommit   stage = "between the commit and the answer"
)

type victim string

const (
	theLobby    victim = "lobby"
	theDatabase victim = "database"
	theServer   victim = "server"
)

// A trap stops a result in the proxy, on its way there or back.
type trap struct {
	at     stage
	victim victim
	// caught gets the match's id, killed lets the request go on, and over is closed when it has ended.
	caught       chan string
	killed, over chan struct{}
	// status is the lobby's, or zero if it gave none.
	status int
}

func (p *trap) hold(s *site, w http.ResponseWriter, r *http.Request) {
	defer close(p.over)
	var result lobby.Match
	body, _ := io.ReadAll(r.Body) // the lobby refuses one that is cut off
	_ = json.Unmarshal(body, &result)
	r = r.WithContext(context.WithoutCancel(r.Context()))
	r.Body = io.NopCloser(bytes.NewReader(body))
	answer := httptest.NewRecorder()
	send := func() {
		if s.forward(answer, r) {
			p.status = answer.Code
		}
	}
	pause := func() {
		p.caught <- result.ID
		select {
		case <-p.killed:
		case <-s.t.Context().Done():
		}
	}
	switch p.at {
	case beforeArrival:
		pause()
		if p.victim != theServer { // if the server is killed, its request dies with it
			send()
		}
	case inTransaction:
		p.caught <- result.ID
		send()
	case afterCommit:
		send()
		pause()
		panic(http.ErrAbortHandler)
	}
	if p.status == 0 {
		panic(http.ErrAbortHandler)
	}
	// The server must handle the error of a lobby that has lost its database.
	w.WriteHeader(p.status)
	_, _ = answer.Body.WriteTo(w) // the server may be dead
}

// stall stops the next result at its last statement, when its match, lines and players are written.
func (d database) stall(t *testing.T) (stalled func() bool, release func()) {
	t.Helper()
	if d.postgres == nil {
		// SQLite has no row to lock. This writes more than its cache holds, which shows in the log, and then counts.
		d.run(t, `CREATE TABLE ballast (data BLOB); CREATE TRIGGER stall BEFORE UPDATE ON totals BEGIN
			INSERT INTO ballast VALUES (zeroblob(16 << 20));
			SELECT max(n) FROM (WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 1e9) SELECT n FROM c); END`)
		return func() bool {
			log, err := os.Stat(d.address + "-wal")
			return err == nil && log.Size() > 8<<20
		}, func() {}
	}
	holder, err := d.BeginTx(t.Context(), nil)
	check(t, err)
	_, err = holder.ExecContext(t.Context(), `SELECT 1 FROM totals FOR UPDATE`)
	check(t, err)
	return func() bool {
		return d.count(t, `SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE 'UPDATE totals%'`) > 0
	}, func() { _ = holder.Rollback() } // it may have died with the database
}

func TestAKillLosesNoMatchAndCountsNoneTwice(t *testing.T) {
	t.Parallel()
	all := []stage{beforeArrival, inTransaction, afterCommit}
	for _, c := range []struct {
		kind    string
		victim  victim
		moments []stage
	}{
		{postgres, theLobby, all}, {postgres, theDatabase, all}, {postgres, theServer, all},
		// SQLite runs inside the lobby, so only killing the lobby ends its stall.
		{sqlite, theLobby, all}, {sqlite, theServer, []stage{beforeArrival, afterCommit}},
	} {
		t.Run(fmt.Sprint(c.kind, "/", c.victim), func(t *testing.T) {
			t.Parallel()
			s := newSite(t, c.kind)
			running := s.startServer()
			for _, at := range c.moments {
				t.Logf("killing the %s %s", c.victim, at)
				running = s.killAt(at, c.victim, running)
				if totals := s.settle(); totals.Matches == 0 || totals.PlayedS == 0 {
					t.Errorf("only %+v was played", totals)
				}
			}
		})
	}
}

// killAt plays a match, kills the victim while its result is at the stage, and starts the victim again.
func (s *site) killAt(at stage, v victim, running server) server {
	t, d := s.t, s.database
	t.Helper()
	trap := &trap{at: at, victim: v, caught: make(chan string, 1), killed: make(chan struct{}), over: make(chan struct{})}
	s.trap.Store(trap)
	_, placement := s.seat(running)
	stalled, release := func() bool { return true }, func() {}
	if at == inTransaction {
		stalled, release = d.stall(t)
	}
	// An empty server's clock stands still, so no other match ends once the player has left.
	visitor := s.connect(placement)
	until(t, "a result is sent", func() bool { return len(trap.caught) > 0 })
	visitor.leave()
	id := <-trap.caught
	running.log.await(t, `finished" match=`+id)
	until(t, "the transaction has stalled", stalled)

	switch v {
	case theLobby:
		s.killLobby()
	case theDatabase:
		d.postgres.Kill()
	case theServer:
		running.kill()
	}
	release()
	close(trap.killed)
	<-trap.over
	// A transaction needs no server to finish.
	committed := at == afterCommit || at == inTransaction && v == theServer
	if committed != (trap.status == http.StatusOK) {
		t.Errorf("the lobby's answer was %d", trap.status)
	}

	switch v {
	case theLobby:
		if d.postgres == nil && at == inTransaction {
			d.run(t, `DROP TRIGGER stall`)
		}
		s.startLobby()
	case theDatabase:
		check(t, d.postgres.Restart())
	case theServer:
		running = s.startServer()
	}
	// This shows that the kill came when it was meant to.
	if repeat := running.log.await(t, `acknowledged" match=`+id+` repeat=(\w+)\s`); repeat != fmt.Sprint(committed) {
		t.Errorf("when the result came again, repeat was %s", repeat)
	}
	return running
}

// settle waits until no result is left to send, and checks the database against every log.
func (s *site) settle() lobby.Totals {
	s.t.Helper()
	until(s.t, "the queue is empty", func() bool {
		waiting, _ := filepath.Glob(filepath.Join(s.state, statedir.ResultsFolder, "*.json")) // only a bad pattern fails
		return len(waiting) == 0
	})
	return checkTotals(s.t, s.database, clientOf(s.t, s.proxy.URL), s.logs...)
}

func TestMatchesGoOnWithoutTheLobbyAndItsServersComeBack(t *testing.T) {
	t.Parallel()
	s := newSite(t, sqlite)
	busy, idle := s.startServer(), s.startServer()
	_, early := s.seat(busy)
	_, late := s.seat(busy)
	first := s.connect(early)
	first.sees(match.Playing)

	s.killLobby()
	before := len(finished(busy.log))
	second := s.connect(late)
	second.sees(match.Playing, match.Results, match.Playing, match.Results)
	until(t, "two matches have ended without a lobby", func() bool { return len(finished(busy.log)) >= before+2 })
	busy.log.await(t, "the lobby does not take this server's heartbeat")
	if ending := first.until("the first player is in the next match", func(c *client.Session) bool { return len(c.Roster()) == 2 }); ending != nil {
		t.Error(ending)
	}
	first.leave()
	second.leave()
	busy.log.await(t, `msg="player left" .*players=0`)

	// After a long outage the lobby has forgotten its servers.
	s.database.run(t, `DELETE FROM servers`)
	s.startLobby()
	until(t, "both servers are on the list", func() bool {
		page, err := clientOf(t, s.proxy.URL).Servers(t.Context(), nil)
		check(t, err)
		return len(page.Items) == 2
	})
	s.settle()
	_, placement := s.seat(idle)
	s.connect(placement).sees(match.Playing)
}
