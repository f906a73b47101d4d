package lobby_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/lobby/pgtest"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

func TestLobbiesThatStartTogetherAgreeOnTablesKeyAndTime(t *testing.T) {
	eachDatabase(t, func(t *testing.T, location string) {
		var replies [4]lobbyclient.Reply
		var lobbies sync.WaitGroup
		before := time.Now().Add(-time.Minute).UnixMilli()
		for i := range replies {
			lobbies.Go(func() {
				s := must(store.Open(ctx, location, nil))
				defer s.Close()
				replies[i] = must(s.Heartbeat(ctx, lobbyclient.NewID(), store.Beat{}))
			})
		}
		lobbies.Wait()
		for _, reply := range replies {
			same(t, "keys", reply.Keys, replies[0].Keys[:1])
			same(t, "the time is today's", reply.NowMs > before && reply.NowMs < time.Now().Add(time.Minute).UnixMilli(), true)
		}
	})
}

func failsWith(t *testing.T, location, want string) {
	t.Helper()
	for _, err := range []error{store.Check(ctx, location), errorOf(store.Open(ctx, location, nil))} {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q and no password", location, err, want)
		}
	}
}

func TestADatabaseFromANewerVersionIsRefused(t *testing.T) {
	onBoth(t, func(s *scene) {
		must(rawSQL(s, s.location).Exec(`INSERT INTO salient_migrations (version_id, is_applied) VALUES (900, TRUE)`))
		failsWith(s.T, s.location, "is of version 900")
	})
}

const selectVersion = `SELECT max(version_id) FROM salient_migrations`

func TestCheckMigratesNothing(t *testing.T) {
	for _, engine := range engines {
		location := newDatabase(t, engine)
		check(store.Check(ctx, location))
		db := restore(t, location, "version3", "version3-"+engine)
		check(store.Check(ctx, location))
		same(t, engine, rowsOf(db, selectVersion), []string{"3\n"})
		must(store.Open(ctx, location, nil)).Close()
		check(store.Check(ctx, location))
	}
}

func TestASQLiteFileIsBackedUpBeforeItIsMigrated(t *testing.T) {
	location := newDatabase(t, "sqlite")
	db := restore(t, location, "version3", "version3-sqlite")
	backup := location + ".v3.backup"
	before := contents(db)

	check(os.Mkdir(backup, 0o700))
	if _, err := store.Open(ctx, location, nil); err == nil || !strings.Contains(err.Error(), "stays at version 3") {
		t.Errorf("with no place for the backup: %v", err)
	}
	same(t, "the version", rowsOf(db, selectVersion), []string{"3\n"})
	check(os.Remove(backup))

	for _, want := range []string{backup, ""} {
		s := must(store.Open(ctx, location, nil))
		same(t, "the backup of a start", s.BackupPath, want)
		s.Close()
	}
	same(t, "permissions", must(os.Stat(backup)).Mode().Perm(), 0o600)
	same(t, "the backup", contents(rawSQL(t, backup)), before)
	same(t, "its version", rowsOf(rawSQL(t, backup), selectVersion), []string{"3\n"})
}

func TestWhatIsNoLobbysDatabaseIsRefusedAndLeftAlone(t *testing.T) {
	folder := t.TempDir()
	notes := filepath.Join(folder, "notes.txt")
	foreign := filepath.Join(folder, "other.db")
	check(os.WriteFile(notes, []byte(strings.Repeat("notes\n", 100)), 0o600))
	must(rawSQL(t, foreign).Exec(`CREATE TABLE recipes (name TEXT)`))
	for path, want := range map[string]string{notes: "not a database", foreign: "other program"} {
		before := must(os.ReadFile(path))
		failsWith(t, path, want)
		same(t, path, must(os.ReadFile(path)), before)
	}
	failsWith(t, filepath.Join(folder, "missing", "lobby.db"), "no such file")
	failsWith(t, folder, folder)
	failsWith(t, "mysql://me:hunter2@localhost/x", "postgres://")
	failsWith(t, filepath.Join(folder, "postgres:/me:hunter2@localhost/x"), "postgres://")
	failsWith(t, filepath.Join(folder, "me:hunter2@localhost:5432"), "postgres://")
	failsWith(t, "host=localhost password=hunter2", "postgres://")
	failsWith(t, "postgres://me:hunter2@local host:x/", "cannot be read")
	failsWith(t, "postgres://me:hunter2@/x?host="+folder, "no such file")
}

func TestASQLiteFileIsPrivate(t *testing.T) {
	s := newScene(t, newDatabase(t, "sqlite"))
	for _, suffix := range []string{"", "-wal"} {
		same(t, "permissions", must(os.Stat(s.location+suffix)).Mode().Perm(), 0o600)
	}
}

func TestLobbiesOutliveAKilledPostgreSQL(t *testing.T) {
	// The shared server would have to recover the databases of all the tests before this one.
	own := must(pgtest.Start())
	t.Cleanup(own.Close)
	s := newScene(t, must(own.NewDatabase()))
	v, p := s.server(8), s.queued(1, anywhere)[0]
	first := match(line(p.ID, 1, 1))
	second := match(line(p.ID, 1, 2))
	must(v.Report(ctx, first))
	own.Kill()
	refused(t, s.endpoint.Call(ctx, "GET", "/healthz", "", nil, nil), "unavailable")
	refused(t, errorOf(v.Report(ctx, second)), "unavailable")
	refused(t, errorOf(p.Status(ctx)), "unavailable")
	check(own.Restart())
	same(t, "repeats", [2]bool{must(v.Report(ctx, first)).Repeat, must(v.Report(ctx, second)).Repeat}, [2]bool{true, false})
	s.matchmake()
	v.admit(p.status().Placement)
}

func TestAResultWaitsForTheDiskWhateverPostgreSQLsDefaultIs(t *testing.T) {
	location := newDatabase(t, "postgres")
	db := rawSQL(t, location)
	must(db.Exec(`ALTER DATABASE ` + rowsOf(db, `SELECT current_database()`)[0] + ` SET synchronous_commit = off`))
	s := newScene(t, location)
	must(db.Exec(`ALTER TABLE matches ADD COLUMN commit_mode TEXT DEFAULT current_setting('synchronous_commit')`))
	must(s.server(8).Report(ctx, match()))
	same(t, "the mode of its commit", rowsOf(db, `SELECT commit_mode FROM matches`), []string{"on\n"})
}
