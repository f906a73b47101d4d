package main

import (
	"os"
	"sync"
	"sync/atomic"
	"testing"
)

func TestABackupFinishesWhileTheLobbyWritesAndHoldsAllThatWasAcknowledged(t *testing.T) {
	t.Chdir(t.TempDir())
	fails(t, "backup copy.db", "no such file")
	wantNoFiles(t)

	p := start(t, serverCredential+newSecret)
	var acknowledged atomic.Int64
	var stop atomic.Bool
	var writer sync.WaitGroup
	writer.Go(func() {
		for !stop.Load() && p.report(t, newSecret, 128) == nil {
			acknowledged.Add(1)
		}
	})
	defer writer.Wait()
	defer stop.Store(true)
	until(t, "there is much to copy", func() bool { return acknowledged.Load() >= 50 })
	before := acknowledged.Load()
	succeeds(t, "backup copy.db")
	after := acknowledged.Load()
	until(t, "the lobby has written on", func() bool { return acknowledged.Load() > after })
	stop.Store(true)

	fails(t, "backup copy.db", "replaces no file")
	fails(t, "backup salient-lobby.db", "replaces no file")
	fails(t, "backup missing/copy.db", "missing/copy.db")
	fails(t, "backup other.db --database postgres://me:hunter2@localhost/x", "pg_dump")
	if info, err := os.Stat("copy.db"); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the copy is %v, %v", info, err)
	}
	if got := int64(start(t, "SALIENT_LOBBY_DATABASE=copy.db").matches(t)); got < before || got > after+1 {
		t.Errorf("the copy has %d matches, and was made between %d and %d", got, before, after)
	}
}
