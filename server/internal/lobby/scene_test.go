package lobby_test

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"
	"github.com/google/go-cmp/cmp"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/fleet/ticket"
	"github.com/salient-net/salient/server/internal/lobby/api"
	"github.com/salient-net/salient/server/internal/lobby/pgtest"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

var (
	postgres      *pgtest.Server
	startPostgres = sync.OnceValue(func() (err error) {
		postgres, err = pgtest.Start()
		return err
	})
	spec   *openapi3.T
	router routers.Router

	ctx      = context.Background()
	quiet    = slog.New(slog.DiscardHandler)
	version  = lobby.ThisVersion("1.0")
	anywhere = lobby.Search{Version: version}
	generous = api.Config{AddressRate: 1e6, GuestRate: 1e6}
)

func TestMain(m *testing.M) {
	spec = must(openapi3.NewLoader().LoadFromFile("api/openapi.yaml"))
	// The OpenAPI file allows extra fields, for later releases. This release may send only those that it lists.
	for _, schema := range spec.Components.Schemas {
		schema.Value.AdditionalProperties.Has = new(false)
	}
	router = must(legacy.NewRouter(spec))
	defer func() {
		if postgres != nil {
			postgres.Close()
		}
	}()
	m.Run()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func same[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func refused(t testing.TB, err error, code string) {
	t.Helper()
	if e, ok := errors.AsType[*lobby.Error](err); !ok || e.Code != code {
		t.Errorf("got %v, want a refusal with the code %s", err, code)
	}
}

var engines = []string{"sqlite", "postgres"}

func newDatabase(t testing.TB, engine string) string {
	if engine == "sqlite" {
		return filepath.Join(t.TempDir(), "a lobby's 100% ?#.db")
	}
	check(startPostgres())
	return must(postgres.NewDatabase())
}

// rawSQL opens the database directly, bypassing the store.
func rawSQL(t testing.TB, location string) *sql.DB {
	driver := "pgx"
	if !strings.HasPrefix(location, "postgres:") {
		driver, location = "sqlite", "file:"+strings.NewReplacer("%", "%25", "?", "%3f", "#", "%23").Replace(location)+"?_pragma=busy_timeout(10000)"
	}
	db := must(sql.Open(driver, location))
	t.Cleanup(func() { db.Close() })
	return db
}

func eachDatabase(t *testing.T, test func(t *testing.T, location string)) {
	for _, engine := range engines {
		t.Run(engine, func(t *testing.T) { test(t, newDatabase(t, engine)) })
	}
}

// A scene is two lobbies on one database, in virtual time. Requests go to each in turn, and every
// request and answer is checked against the OpenAPI file.
type scene struct {
	*testing.T
	location  string
	stores    [2]*store.Store
	lobbies   [2]http.Handler
	turn      atomic.Int64
	elapsedMs atomic.Int64
	// wallErrorMs is how far the database's clock is ahead.
	wallErrorMs atomic.Int64
	endpoint    *lobby.Endpoint
	credential  string
	public      *lobby.Client
	// from is the address that requests come from.
	from      string
	succeeded sync.Map // of *openapi3.Operation
}

func onBoth(t *testing.T, test func(s *scene)) {
	eachDatabase(t, func(t *testing.T, location string) { test(newScene(t, location)) })
}

func newScene(t *testing.T, location string) *scene {
	s := &scene{T: t, location: location, from: "127.0.0.7:1000"}
	s.stores = [2]*store.Store{s.open(), s.open()}
	s.configure(generous)
	s.endpoint = must(lobby.NewEndpoint("http://localhost", s))
	s.credential = must(s.store().NewCredential(ctx, store.ServerRole, "fleet"))
	s.public = &lobby.Client{Endpoint: s.endpoint}
	return s
}

// open starts a store on the scene's database and clocks.
func (s *scene) open() *store.Store {
	opened := must(store.Open(ctx, s.location, &store.Clocks{
		Elapsed: s.elapsed,
		Wall:    func() time.Time { return s.now().Add(time.Duration(s.wallErrorMs.Load()) * time.Millisecond) },
	}))
	s.Cleanup(opened.Close)
	return opened
}

func (s *scene) configure(config api.Config) {
	for i := range s.lobbies {
		s.lobbies[i] = api.New(s.stores[i], config, slog.New(slog.NewTextHandler(s.Output(), nil)), prometheus.NewRegistry())
	}
}

func (s *scene) elapsed() time.Duration   { return time.Duration(s.elapsedMs.Load()) * time.Millisecond }
func (s *scene) now() time.Time           { return time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC).Add(s.elapsed()) }
func (s *scene) pass(d time.Duration)     { s.elapsedMs.Add(d.Milliseconds()) }
func (s *scene) store() *store.Store      { return s.stores[s.turn.Add(1)%2] }
func (s *scene) matchmake() store.Outcome { return must(s.store().Place(ctx, true)) }

func (s *scene) expire() {
	for _, each := range s.stores {
		check(each.Expire(ctx))
	}
}

// run advances time while both lobbies do their periodic Sync and Expire.
func (s *scene) run(d time.Duration) {
	for ; d > 0; d -= store.SyncInterval {
		s.pass(min(d, store.SyncInterval))
		for _, each := range s.stores {
			check(each.Sync(ctx))
		}
	}
	s.expire()
}

func (s *scene) RoundTrip(r *http.Request) (*http.Response, error) {
	body := must(io.ReadAll(r.Body))
	r = r.Clone(ctx)
	r.Body = io.NopCloser(bytes.NewReader(body))
	r.RemoteAddr = s.from
	w := httptest.NewRecorder()
	s.lobbies[s.turn.Add(1)%2].ServeHTTP(w, r)

	route, parameters, err := router.FindRoute(r)
	if err == nil {
		r.Body = io.NopCloser(bytes.NewReader(body))
		request := &openapi3filter.RequestValidationInput{Request: r, PathParams: parameters, Route: route, Options: &openapi3filter.Options{
			AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, IncludeResponseStatus: true,
		}}
		err = openapi3filter.ValidateResponse(ctx, &openapi3filter.ResponseValidationInput{
			RequestValidationInput: request, Status: w.Code, Header: w.Header(), Body: io.NopCloser(bytes.NewReader(w.Body.Bytes())), Options: request.Options,
		})
		if w.Code == http.StatusOK {
			s.succeeded.Store(route.Operation, true)
			err = errors.Join(err, openapi3filter.ValidateRequest(ctx, request))
		}
	} else if w.Code == http.StatusNotFound || w.Code == http.StatusMethodNotAllowed {
		err = nil
	}
	if err != nil {
		s.Errorf("%s %s, answered with %d, breaks the OpenAPI file: %v", r.Method, r.URL, w.Code, err)
	}
	return w.Result(), nil
}

type player struct {
	*lobby.Client
	lobby.Guest
}

func newPlayer(endpoint *lobby.Endpoint, name string) *player {
	client := &lobby.Client{Endpoint: endpoint}
	session := must(client.NewGuest(ctx, name))
	return &player{client, lobby.Guest{ID: session.Profile.ID, Secret: session.Secret}}
}

func (s *scene) player() *player { return newPlayer(s.endpoint, "Zoë") }

func (p *player) status() lobby.Status { return must(p.Status(ctx)) }

// party makes a party, and returns its members with the leader first.
func (s *scene) party(size int) []*player {
	members := []*player{s.player()}
	if size > 1 {
		code := must(members[0].NewParty(ctx)).Code
		for range size - 1 {
			members = append(members, s.player())
			must(members[len(members)-1].JoinParty(ctx, code))
		}
	}
	return members
}

// queued makes a party and queues it. It advances the clock, so that parties have a definite order.
func (s *scene) queued(size int, search lobby.Search) []*player {
	party := s.party(size)
	s.pass(time.Millisecond)
	must(party[0].Queue(ctx, search))
	return party
}

// A server is a fake game server: it sends correct heartbeats, but plays no match.
type server struct {
	*lobbyclient.Client
	lobbyclient.Heartbeat
	now  func() time.Time
	keys []ed25519.PublicKey
}

var ports atomic.Int64

func newServer(endpoint *lobby.Endpoint, credential string, now func() time.Time, capacity int, changes ...func(*server)) *server {
	v := &server{Client: lobbyclient.NewClient(endpoint, credential), now: now, Heartbeat: lobbyclient.Heartbeat{
		State: lobbyclient.Open, Name: "Night shift", Address: fmt.Sprint("127.0.0.1:", 1+ports.Add(1)%65535), Key: strings.Repeat("ab", 32),
		Region: "eu", Mode: "warfare", Map: "valley", Version: version, Capacity: capacity, Teams: []int{0, 0},
	}}
	for _, change := range changes {
		change(v)
	}
	v.beat()
	return v
}

func (s *scene) server(capacity int, changes ...func(*server)) *server {
	return newServer(s.endpoint, s.credential, s.now, capacity, changes...)
}

func teams(a, b int) func(*server) { return func(v *server) { v.Teams = []int{a, b} } }
func standby(v *server)            { v.State = lobbyclient.Standby }

func (v *server) beat() {
	v.ClockMs = v.now().UnixMilli()
	reply := must(v.Client.Heartbeat(ctx, v.Heartbeat))
	v.Redeemed = nil
	v.keys = nil
	for _, key := range reply.Keys {
		v.keys = append(v.keys, key)
	}
}

// admit panics where a real server would refuse, or have a team over its share of the capacity.
func (v *server) admit(p *lobby.Placement) ticket.Claims {
	claims := must(ticket.Verify(v.keys, p.Ticket))
	seated := &v.Joining
	if len(v.Teams) > 0 {
		seated = &v.Teams[claims.Team-1]
	}
	*seated++
	v.Redeemed = append(v.Redeemed, claims.ID)
	if claims.Server != v.ServerID() || claims.Team != p.Team || claims.Expires.Before(v.now()) || *seated > v.Capacity/max(len(v.Teams), 1) {
		panic(fmt.Sprintf("server %s, of %d seats, now has %v from %+v", v.ServerID(), v.Capacity, v.Teams, claims))
	}
	return claims
}

// where returns the id of the server that a player was placed on, or else their state.
func (p *player) where() string {
	status := p.status()
	if status.Placement == nil {
		return string(status.State)
	}
	return status.Placement.ServerID
}

func (s *scene) listed() (ids []string) {
	s.pass(time.Second)
	for _, v := range must(s.public.Servers(ctx, nil)).Items {
		ids = append(ids, v.ID)
	}
	return ids
}

func (s *scene) count(table string) (rows int) {
	check(rawSQL(s, s.location).QueryRow("SELECT count(*) FROM " + table).Scan(&rows))
	return rows
}

// dump is every row of every table.
func (s *scene) dump() string {
	var all strings.Builder
	db := rawSQL(s, s.location)
	var schema []byte
	for _, file := range must(filepath.Glob("store/migrations/*.sql")) {
		schema = append(schema, must(os.ReadFile(file))...)
	}
	for _, statement := range strings.Split(string(schema), "CREATE TABLE ")[1:] {
		rows := must(db.Query("SELECT * FROM " + strings.Fields(statement)[0] + " ORDER BY 1"))
		values := make([]any, len(must(rows.Columns())))
		for rows.Next() {
			for i := range values {
				values[i] = &values[i]
			}
			check(rows.Scan(values...))
			fmt.Fprintln(&all, values...)
		}
		check(rows.Err())
	}
	return all.String()
}
