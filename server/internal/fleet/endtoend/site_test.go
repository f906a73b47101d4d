//go:build cgo && unix

package endtoend

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/match"
)

const credential = "a-credential-that-is-only-for-these-tests"

// A site is a lobby and its servers, which are started one by one so that each can be killed. All reach
// the lobby through a proxy, whose address outlasts it.
type site struct {
	t        *testing.T
	database database
	lobby    *process
	target   atomic.Pointer[url.URL]
	proxy    *httptest.Server
	// trap catches the next result.
	trap atomic.Pointer[trap]
	// state is the folder of all servers, and logs has one for each start of each.
	state string
	logs  []file
}

func newSite(t *testing.T, kind string) *site {
	t.Helper()
	s := &site{t: t, database: newDatabase(t, kind), state: t.TempDir()}
	s.proxy = httptest.NewServer(s)
	t.Cleanup(s.proxy.Close)
	s.startLobby()
	return s
}

func (s *site) startLobby() {
	s.t.Helper()
	s.lobby = start(s.t, "salient-lobby", "--listen=127.0.0.1:0", "--database", s.database.address, "--server-credential", credential)
	target, err := url.Parse(s.lobby.log.await(s.t, `msg=listening url=(\S+) `))
	check(s.t, err)
	s.target.Store(target)
}

// killLobby first stops the proxy from calling a port that another test may get.
func (s *site) killLobby() {
	s.target.Store(nil)
	s.lobby.kill()
}

// ServeHTTP hangs up when the lobby does.
func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/v1/fleet/results" {
		if trap := s.trap.Swap(nil); trap != nil {
			trap.hold(s, w, r)
			return
		}
	}
	if !s.forward(w, r) {
		panic(http.ErrAbortHandler)
	}
}

func (s *site) forward(w http.ResponseWriter, r *http.Request) (answered bool) {
	target := s.target.Load()
	answered = target != nil
	if answered {
		proxy := httputil.NewSingleHostReverseProxy(target)
		proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { answered = false }
		proxy.ServeHTTP(w, r)
	}
	return answered
}

type server struct {
	*process
	id string
}

// startServer returns a listed server, whose matches last a second unless a flag says otherwise.
func (s *site) startServer(flags ...string) server {
	s.t.Helper()
	p := start(s.t, "salient-server", append([]string{
		"--listen=127.0.0.1:0", "--map=courtyard", "--admin=off", "--state", s.state, "--lobby", s.proxy.URL, "--lobby-credential", credential,
		"--match-min-players=1", "--match-warmup-s=0", "--match-length-s=1", "--match-results-s=1",
	}, flags...)...)
	s.logs = append(s.logs, p.log)
	return server{p, p.log.await(s.t, `server_id=(\w+)\s`)}
}

// seat signs a new guest in, and takes a seat on a server.
func (s *site) seat(on server) (*lobby.Client, lobby.Placement) {
	s.t.Helper()
	c := clientOf(s.t, s.proxy.URL)
	_, err := c.NewGuest(s.t.Context(), "visitor")
	check(s.t, err)
	placement, err := c.Join(s.t.Context(), on.id)
	check(s.t, err)
	return c, placement
}

// A player is a client over UDP, which plays on while the test does other things.
type player struct {
	t  *testing.T
	mu sync.Mutex
	// conn is nil once they have left.
	conn *dial.Conn
	// now is the time of their last step.
	now time.Duration
}

func (s *site) connect(p lobby.Placement) *player {
	s.t.Helper()
	conn, err := dial.Open(s.t.Context(), p.Address, dial.Options{Name: "visitor", Ticket: p.Ticket, ServerKey: p.Key})
	check(s.t, err)
	return s.play(conn)
}

func (s *site) play(conn *dial.Conn) *player {
	visitor := &player{t: s.t, conn: conn}
	s.t.Cleanup(visitor.leave)
	go func() {
		for began := time.Now(); visitor.step(time.Since(began)); {
			time.Sleep(10 * time.Millisecond)
		}
	}()
	return visitor
}

func (p *player) step(now time.Duration) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.now = now
	if p.conn != nil {
		p.conn.Step(now)
	}
	return p.conn != nil
}

func (p *player) leave() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.conn != nil {
		p.conn.Close()
		p.conn = nil
	}
}

// until returns why the session is over, if that came first.
func (p *player) until(what string, done func(*client.Session) bool) (ending *client.Ending) {
	p.t.Helper()
	until(p.t, what, func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		ending = p.conn.Session().Ending()
		return ending != nil || done(p.conn.Session())
	})
	return ending
}

func (p *player) sees(phases ...match.Phase) {
	p.t.Helper()
	for _, phase := range phases {
		if ending := p.until("the player sees "+string(phase), func(s *client.Session) bool { return s.Match().Phase == phase }); ending != nil {
			p.t.Fatal(ending)
		}
	}
}
