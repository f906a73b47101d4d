package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/lobby/pgtest"
)

func TestALobbyWithNoRoomIsUnhealthyUntilItHasSome(t *testing.T) {
	t.Chdir(t.TempDir())
	p := start(t, serverCredential+newSecret)
	// A limit on the size of its files stands in for the end of the disk.
	var usual unix.Rlimit
	check(t, unix.Prlimit(p.Process.Pid, unix.RLIMIT_FSIZE, nil, &usual))
	check(t, unix.Prlimit(p.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 1 << 20, Max: usual.Max}, nil))
	stored := 0
	for stored < 1000 && p.report(t, newSecret, 1000) == nil {
		stored++
	}
	until(t, "it says that it cannot write", func() bool { return p.report(t, newSecret, 1000) != nil && !p.healthy(t) })

	check(t, unix.Prlimit(p.Process.Pid, unix.RLIMIT_FSIZE, &usual, nil))
	check(t, p.report(t, newSecret, 1000))
	until(t, "it is healthy again", func() bool { return p.healthy(t) })
	if got := p.matches(t); got != stored+1 {
		t.Errorf("%d matches were acknowledged, and it has %d", stored+1, got)
	}
}

func TestALobbyFollowsItsDatabasesNameToTheNewPrimary(t *testing.T) {
	first, err := pgtest.Start()
	check(t, err)
	defer first.Close()
	url, err := first.NewDatabase()
	check(t, err)
	// A link to the folder of a server's socket stands in for a name in the DNS.
	folder, err := os.MkdirTemp("/tmp", "salient-name") //nolint:usetesting // that one may be too long for a socket's name
	check(t, err)
	defer os.RemoveAll(folder)
	name := filepath.Join(folder, "primary")
	pointAt := func(server *pgtest.Server) {
		check(t, os.Symlink(server.Host(), name+".new"))
		check(t, os.Rename(name+".new", name))
	}
	pointAt(first)
	p := start(t, serverCredential+newSecret, "SALIENT_LOBBY_DATABASE="+strings.Replace(url, first.Host(), name, 1))
	writes := func() bool { return p.report(t, newSecret, 1) == nil }
	check(t, p.report(t, newSecret, 1))

	second, err := first.FailOver()
	check(t, err)
	defer second.Close()
	for range 3 {
		if writes() || p.healthy(t) {
			t.Error("it writes to a standby, or says that it can")
		}
	}
	pointAt(second)
	until(t, "it writes to the new primary", writes)
	until(t, "it is healthy", func() bool { return p.healthy(t) })

	// This time the old primary turns read-only, and keeps its connections.
	for server, statement := range map[*pgtest.Server]string{
		first: `SELECT pg_promote()`, second: `ALTER SYSTEM SET default_transaction_read_only = on`,
	} {
		db, err := sql.Open("pgx", strings.Replace(url, first.Host(), server.Host(), 1))
		check(t, err)
		for _, each := range []string{statement, `SELECT pg_reload_conf()`} {
			_, err = db.Exec(each)
			check(t, err)
		}
		db.Close()
	}
	pointAt(first)
	until(t, "it has left the read-only one, which has more matches", func() bool {
		totals, err := (&lobby.Client{Endpoint: p.endpoint(t, nil)}).Totals(t.Context())
		return err == nil && totals.Matches == 1
	})
	until(t, "it writes again", writes)
}
