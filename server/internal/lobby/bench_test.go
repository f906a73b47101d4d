package lobby_test

import (
	"database/sql"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/lobby/api"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

const (
	benchServers, benchSeats = 1000, 128
	// One extra batch keeps 10,000 players queued while a batch fetches its tickets.
	benchPlayers = 10_000 + store.MaxBatch
	benchPasses  = 22
	benchMatches = 200
	connections  = 32
)

// perSecond runs count operations over all the connections, and returns their rate.
func perSecond(count int, do func(i int)) float64 {
	var next atomic.Int64
	var workers sync.WaitGroup
	began := time.Now()
	for range connections {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
	return float64(count) / time.Since(began).Seconds()
}

type lockedServer struct {
	sync.Mutex
	*server
}

func (v *lockedServer) beat() {
	v.Lock()
	defer v.Unlock()
	v.server.beat()
}

// A load is one lobby on a loopback socket, with its callers in the same process.
type load struct {
	store *store.Store
	db    *sql.DB
	// keptAt is when every queue entry was last refreshed.
	keptAt  time.Time
	players []*player
	servers []*lockedServer
	byID    map[string]*lockedServer
	record  func(name string, value float64)
}

// needed has the rates that 100,000 players need, as docs/reference/lobby.md works them out.
var needed = map[string]float64{
	"new guests a second": 3, "sign-ins a second": 25, "changes of party a second": 15, "heartbeats a second": 200, "polls a second": 500,
	"the same, with queueing again": 56, "pages of 50 servers a second": 56, "results of 128 lines a second": 0.56,
}

// BenchmarkLobby prints the table of docs/reference/lobby.md, which says what is timed. Run it with -benchtime 1x.
// It panics at the first request that fails, as one will on a machine that cannot keep up with the heartbeats.
func BenchmarkLobby(b *testing.B) {
	for _, engine := range engines {
		b.Run(engine, func(b *testing.B) {
			show := func(name string, value float64) { fmt.Printf("%-8s %8.0f %s\n", engine, value, name) }
			var share float64
			measure(b, engine, func(name string, value float64) {
				show(name, value)
				share += needed[name] / value
			})
			show("percent of all this that 100,000 players need", 100*share)
		})
	}
}

func measure(b *testing.B, engine string, record func(string, float64)) {
	location := newDatabase(b, engine)
	l := &load{
		store: must(store.Open(ctx, location, nil)), db: rawSQL(b, location), record: record,
		players: make([]*player, benchPlayers), servers: make([]*lockedServer, benchServers), byID: map[string]*lockedServer{},
	}
	defer l.store.Close()
	listener := httptest.NewServer(api.New(l.store, generous, slog.Default(), prometheus.NewRegistry()))
	defer listener.Close()
	endpoint := must(lobby.NewEndpoint(listener.URL, &http.Transport{MaxIdleConnsPerHost: 4 * connections}))
	credential := must(l.store.NewCredential(ctx, store.ServerRole, "fleet"))
	size := func() (bytes float64) {
		check(l.db.QueryRow(map[string]string{
			"sqlite":   `SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size`,
			"postgres": `SELECT pg_database_size(current_database())`,
		}[engine]).Scan(&bytes))
		return bytes
	}

	before := size()
	record("new guests a second", perSecond(benchPlayers, func(i int) { l.players[i] = newPlayer(endpoint, fmt.Sprint("Player ", i)) }))
	record("bytes for a player and a session", (size()-before)/benchPlayers)
	record("sign-ins a second", perSecond(benchPlayers/2, func(i int) { must(l.players[i].SignIn(ctx, l.players[i].Guest)) }))
	record("changes of party a second", 4*perSecond(benchPlayers/10, func(i int) { l.formParty(10 * i) }))
	perSecond(benchServers, func(i int) {
		l.servers[i] = &lockedServer{server: newServer(endpoint, credential, time.Now, benchSeats, teams(i%60, i%60), func(v *server) { v.Region = region(i) })}
	})
	for _, v := range l.servers {
		l.byID[v.ServerID()] = v
	}
	record("heartbeats a second", perSecond(5*benchServers, func(i int) { l.servers[i%benchServers].beat() }))

	stop := l.runInBackground()
	l.measureQueue()
	record("pages of 50 servers a second", perSecond(3000, func(i int) { must(l.players[i].Servers(ctx, url.Values{"region": {region(i)}})) }))
	stop()

	before = size()
	record("results of 128 lines a second", perSecond(benchMatches, func(i int) {
		m := match()
		for j := range benchSeats {
			m.Lines = append(m.Lines, line(l.players[(i*benchSeats+j)%benchPlayers].ID, sim.Team(1+j%2), int64(i*j%40)))
		}
		must(l.servers[i].Report(ctx, m))
	}))
	record("bytes for a match", (size()-before)/benchMatches)
}

func region(i int) string { return []string{"eu", "us", "asia", "oceania"}[i%4] }

// In every ten players, the first four are a party.
func follows(i int) bool { return i%10 >= 1 && i%10 <= 3 }

func (l *load) formParty(leader int) {
	code := must(l.players[leader].NewParty(ctx)).Code
	for i := leader + 1; follows(i); i++ {
		must(l.players[i].JoinParty(ctx, code))
	}
}

// runInBackground has every server send its heartbeats, and the lobby clean up, at their real pace.
func (l *load) runInBackground() (stop func()) {
	var running sync.WaitGroup
	over := make(chan struct{})
	repeat := func(first time.Duration, step func()) {
		running.Go(func() {
			for next := time.Now().Add(first); ; next = next.Add(lobbyclient.HeartbeatInterval) {
				select {
				case <-over:
					return
				case <-time.After(time.Until(next)):
					step()
				}
			}
		})
	}
	for i, v := range l.servers {
		repeat(lobbyclient.HeartbeatInterval*time.Duration(i)/benchServers, v.beat)
	}
	repeat(0, func() { check(l.store.Expire(ctx)) })
	return func() {
		close(over)
		running.Wait()
	}
}

func (l *load) queueBatch(first int, version lobby.Version) {
	// The waiting players do not poll here, and on a slow machine would be dropped from the queue.
	if time.Since(l.keptAt) > store.QueueTimeout/3 {
		must(l.db.Exec(`UPDATE queue SET seen_ms = $1`, l.store.NowMs()))
		l.keptAt = time.Now()
	}
	time.Sleep(2 * time.Millisecond) // so that this batch queues strictly after the previous one
	perSecond(store.MaxBatch, func(i int) {
		if !follows(i) {
			must(l.players[first+i].Queue(ctx, lobby.Search{Region: region(i / 10), Mode: "warfare", Version: version}))
		}
	})
}

// measureQueue runs the matchmaking passes itself, because a running lobby would empty the queue, which must stay full.
func (l *load) measureQueue() {
	for first := 0; first < benchPlayers; first += store.MaxBatch {
		l.queueBatch(first, lobby.ThisVersion("no server has it"))
	}
	began := time.Now()
	for range 5 {
		must(l.store.Place(ctx, true))
	}
	l.record("ms for a round that can place nobody", time.Since(began).Seconds()*1000/5)
	l.record("polls a second", perSecond(benchPlayers, func(i int) { l.players[i].status() }))
	for first := 0; first < benchPlayers; first += store.MaxBatch {
		l.queueBatch(first, version)
	}

	var inPasses, placing time.Duration
	waits := make([]time.Duration, benchPasses*store.MaxBatch)
	began = time.Now()
	for matchmake := range benchPasses {
		first := matchmake * store.MaxBatch % benchPlayers
		roundBegan := time.Now()
		if placed := len(must(l.store.Place(ctx, true)).Waits); placed != store.MaxBatch {
			panic(fmt.Sprint("a round placed ", placed))
		}
		inPasses += time.Since(roundBegan)
		perSecond(store.MaxBatch, func(i int) {
			placement := l.players[first+i].status().Placement
			waits[matchmake*store.MaxBatch+i] = time.Since(roundBegan)
			v := l.byID[placement.ServerID]
			v.Lock()
			defer v.Unlock()
			v.admit(placement)
		})
		placing += time.Since(roundBegan)
		l.queueBatch(first, version)
	}
	l.record("placements a second", float64(len(waits))/placing.Seconds())
	l.record("the same, with queueing again", float64(len(waits))/time.Since(began).Seconds())
	slices.Sort(waits)
	l.record("ms for a placement, p50", waits[len(waits)/2].Seconds()*1000)
	l.record("ms for a placement, p99", waits[len(waits)*99/100].Seconds()*1000)
	l.record("ms for a round of 1,000", inPasses.Seconds()*1000/benchPasses)
	if counts := must(l.store.Counts(ctx)); counts.Servers != benchServers || counts.Waiting != benchPlayers*7/10 {
		panic(fmt.Sprintf("the load was not as planned: %+v", counts))
	}
}
