package lobby_test

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

// Never change a sample: every later version must open it.
func restore(t *testing.T, location string, samples ...string) *sql.DB {
	db := rawSQL(t, location)
	for _, name := range samples {
		must(db.Exec(string(must(os.ReadFile("testdata/" + name + ".sql")))))
	}
	return db
}

func rowsOf(db *sql.DB, query string) (lines []string) {
	rows := must(db.Query(query))
	defer rows.Close()
	values := make([]any, len(must(rows.Columns())))
	for rows.Next() {
		for i := range values {
			values[i] = &values[i]
		}
		check(rows.Scan(values...))
		lines = append(lines, fmt.Sprintln(values...))
	}
	check(rows.Err())
	slices.Sort(lines)
	return lines
}

// shapes has, for each engine, a query that lists a database's columns and indices.
var shapes = map[string]string{
	"sqlite": `SELECT s.name, c.name, c.type, c."notnull", c.dflt_value, c.pk FROM sqlite_schema s LEFT JOIN pragma_table_info(s.name) c`,
	"postgres": `SELECT concat_ws(' ', table_name, column_name, data_type, is_nullable, column_default) FROM information_schema.columns
		WHERE table_schema = 'public' UNION SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'`,
}

// contents returns the rows of each table of version 3, by a query that names the columns it has now.
func contents(db *sql.DB) map[string][]string {
	all := map[string][]string{}
	for _, table := range regexp.MustCompile(`CREATE TABLE (\w+)`).FindAllStringSubmatch(string(must(os.ReadFile("testdata/version3.sql"))), -1) {
		rows := must(db.Query("SELECT * FROM " + table[1]))
		query := "SELECT " + strings.Join(must(rows.Columns()), ", ") + " FROM " + table[1]
		check(rows.Close())
		all[query] = rowsOf(db, query)
	}
	return all
}

// migratesWhole checks that opening a database changes no value, and gives it the tables of a new one.
func migratesWhole(t *testing.T, engine, location string) {
	db, fresh := rawSQL(t, location), newDatabase(t, engine)
	before := contents(db)
	must(store.Open(ctx, location, nil)).Close()
	must(store.Open(ctx, fresh, nil)).Close()
	for query, rows := range before {
		same(t, engine+": "+query, rowsOf(db, query), rows)
	}
	same(t, engine+": the tables, which only a new migration may change", rowsOf(db, shapes[engine]), rowsOf(rawSQL(t, fresh), shapes[engine]))
}

func TestADatabaseOfVersion3OpensWholeAndEndsUpLikeANewOne(t *testing.T) {
	for _, engine := range engines {
		location := newDatabase(t, engine)
		restore(t, location, "version3", "version3-"+engine)
		migratesWhole(t, engine, location)
	}
}

func TestADatabaseOfVersion4OpensWhole(t *testing.T) {
	for _, engine := range engines {
		location := newDatabase(t, engine)
		restore(t, location, "version3", "version3-"+engine, "version4")
		migratesWhole(t, engine, location)
		want := match()
		want.ID = strings.Repeat("4", 32)
		want.Unfinished = true
		want.Winner = 0
		want.Lines = []lobby.Line{}
		same(t, "a match", must(newScene(t, location).public.Match(ctx, want.ID)), want)
	}
}

// These are what the salient-lobby of version 3 itself wrote: its SQLite file, and pg_dump of its PostgreSQL.
func TestWhatTheProgramOfVersion3WroteOpensWhole(t *testing.T) {
	guests := map[string]lobby.Guest{
		"sqlite":   {ID: "a18b6d86a00008071f67feefa2a29022", Secret: "salient_guest_72JG5HO74XPAA6QNUR75PQWCI3"},
		"postgres": {ID: "9a9bf9a6e5ffeeee6cbcde7c6adf1e79", Secret: "salient_guest_57XOL2OXALAM3JRKEEERXFV3TN"},
	}
	for engine, guest := range guests {
		location := newDatabase(t, engine)
		if engine == "sqlite" {
			packed := bytes.NewReader(must(os.ReadFile("testdata/written3.db.gz")))
			check(os.WriteFile(location, must(io.ReadAll(must(gzip.NewReader(packed)))), 0o600))
		} else {
			restore(t, location, "written3-postgres")
		}
		migratesWhole(t, engine, location)

		s := newScene(t, location)
		same(t, "a guest", must(s.public.SignIn(ctx, guest)).Profile, lobby.Profile{ID: guest.ID, Name: "Zoë", Loadout: "medic", Cosmetics: "hat=red"})
		old := must(s.public.Matches(ctx, guest.ID, nil)).Items[0]
		want := match(line(guest.ID, 1, 10))
		want.ID = old.ID
		same(t, "a match", old, want)
		v := newServer(s.endpoint, "the-credential-of-the-written-sample", s.now, 8)
		same(t, "it is a repeat", must(v.Report(ctx, old)).Repeat, true)
		must(v.Report(ctx, match(line(guest.ID, 2, 5))))
		same(t, "the sums", must(s.public.Stats(ctx, guest.ID)), lobby.Stats{
			ID: guest.ID, Name: "Zoë", Matches: 2, Wins: 1, Tally: lobby.Tally{Kills: 15, Deaths: 4, Score: 9, PlayedS: 1200},
		})
		v.admit(new(must(s.public.Join(ctx, v.ServerID()))))
	}
}

// Stored hashes stay valid only if secrets are hashed the same way for ever.
func TestTheSecretsAndRecordsOfVersion3StillWork(t *testing.T) {
	for _, engine := range engines {
		location := newDatabase(t, engine)
		restore(t, location, "version3", "version3-"+engine)
		s := newScene(t, location)
		guest := lobby.Guest{ID: "f32fb78042b43e2429d03afba35c0103", Secret: "salient_guest_P6KK7IE7KKSCMA72QNQMOJL5QL"}
		profile := lobby.Profile{ID: guest.ID, Name: "Zoë", Loadout: "medic", Cosmetics: "hat=red"}
		placed := &lobby.Client{Endpoint: s.endpoint, Token: "salient_session_V2OV2LDI5L5HTRYTUF2K5VMKKO"}
		waiting := &lobby.Client{Endpoint: s.endpoint, Token: "salient_session_ACKQEYXCMGBK6NGTJPS2IKTYWU"}
		same(t, "a guest", must(s.public.SignIn(ctx, guest)).Profile, profile)
		same(t, "a seat", must(placed.Status(ctx)).Placement.ServerID, "94250dbf3b3304505ddf0f484a24fd40")
		same(t, "a party in the queue", fmt.Sprint(len(must(waiting.Party(ctx)).Members), " ", must(waiting.Status(ctx)).State), "2 waiting")
		same(t, "a studio's player", must(s.studioSignIn("the studio of the frozen sample", "steam:1", "Ann")).Profile.ID, "a982d1a4dcdb1148f48ffd38009a5be4")
		refused(t, lobbyclient.NewClient(s.endpoint, "salient_server_LWPPSB4BUF6LOE3EB6THZONTQY").Deregister(ctx), "unauthorized")
		same(t, "servers", len(s.listed()), 2)

		v := newServer(s.endpoint, "the credential of the frozen sample", s.now, 8)
		same(t, "the signing key", base64.StdEncoding.EncodeToString(v.keys[0]), "w8DGy32QaUrVPFjuvygdAK1pNmylmIeHB/UcVelxENE=")
		old := must(s.public.Matches(ctx, guest.ID, nil)).Items[0]
		want := match(line(guest.ID, 1, 10))
		want.ID = old.ID
		same(t, "a match", old, want)
		old.ID = "4758ee59e7a078112f9995b5b6377e15"
		same(t, "a match that has lost its lines is a repeat", must(v.Report(ctx, old)).Repeat, true)
		must(v.Report(ctx, match(line(guest.ID, 2, 5))))
		same(t, "kills", [2]int64{must(s.public.Stats(ctx, guest.ID)).Kills, must(s.public.Totals(ctx)).Kills}, [2]int64{15, 20})
	}
}

func TestADatabaseOfVersion1IsMigrated(t *testing.T) {
	location := newDatabase(t, "sqlite")
	restore(t, location, "version1")
	s := newScene(t, location)
	guest := lobby.Guest{ID: "155ec330c39357b3be7524ffd96649da", Secret: "salient_guest_MU7MZE6D5N4JNGJN3O2JHCA5DG"}
	same(t, "profile", must(s.public.SignIn(ctx, guest)).Profile, lobby.Profile{ID: guest.ID, Name: "Zoë", Loadout: "medic"})
	old := must(s.public.Matches(ctx, guest.ID, nil)).Items[0]
	same(t, "the old match", old.Lines, []lobby.Line{line(guest.ID, 1, 10)})

	v := newServer(s.endpoint, "the credential of the frozen sample", s.now, 8)
	same(t, "it is a repeat", must(v.Report(ctx, old)).Repeat, true)
	must(v.Report(ctx, match(line(guest.ID, 2, 5))))
	same(t, "kills", [2]int64{must(s.public.Stats(ctx, guest.ID)).Kills, must(s.public.Totals(ctx)).Kills}, [2]int64{15, 16})
	v.admit(new(must(s.public.Join(ctx, v.ServerID()))))
}
