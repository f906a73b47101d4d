package lobby_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/lobby/service"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

type allocator chan lobby.Search

func (a allocator) Allocate(_ context.Context, kind lobby.Search) error {
	a <- kind
	return nil
}

func TestRunningLobbiesAllocateAServerAndPlaceAParty(t *testing.T) {
	onBoth(t, func(s *scene) {
		asks := make(allocator, 100)
		var endpoints [2]*lobby.Endpoint
		var metricsURLs []string
		for i, each := range s.stores {
			running := must(service.Start(each, service.Config{
				Config: generous, Listen: "127.0.0.1:0", Metrics: "127.0.0.1:0", MaxConnections: 10, Allocator: asks, Log: quiet,
			}))
			defer running.Stop()
			endpoints[i] = must(lobby.NewEndpoint(running.URL, nil))
			metricsURLs = append(metricsURLs, running.MetricsURL)
		}
		v, party := s.server(8, standby), s.party(2)
		party[0].Endpoint = endpoints[0]
		party[1].Endpoint = endpoints[1]
		limited, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		var placements [2]lobby.Placement
		var players sync.WaitGroup
		players.Go(func() { placements[0] = must(party[0].QuickPlay(limited, anywhere)) })
		players.Go(func() { placements[1] = must(party[1].Follow(limited)) })

		same(s, "what was asked for", <-asks, lobby.Search{Region: "eu", Mode: "warfare", Version: version})
		v.State = lobbyclient.Open
		v.beat()
		players.Wait()
		same(s, "teams", v.admit(&placements[0]).Team, v.admit(&placements[1]).Team)
		same(s, "further asks", len(asks), 0)
		refused(s, errorOf(party[1].QuickPlay(limited, anywhere)), "forbidden")

		var metrics string
		for _, url := range metricsURLs {
			response := must(http.Get(url))
			metrics += string(must(io.ReadAll(response.Body)))
			response.Body.Close()
		}
		page := string(must(os.ReadFile("../../../docs/reference/lobby.md")))
		for line := range strings.Lines(metrics) {
			if name, ok := strings.CutPrefix(line, "# TYPE salient_lobby_"); ok && !strings.Contains(page, "`"+strings.Fields(name)[0]+"`") {
				s.Errorf("docs/reference/lobby.md leaves out %s", line)
			}
		}
		for _, want := range []string{`wait_seconds_count 2`, `allocations_total{outcome="done"} 1`, `requests_total{route="POST /v1/queue",status="403"} 1`} {
			same(s, want, strings.Contains(metrics, "salient_lobby_"+want), true)
		}
		same(s, "census", must(s.store().Counts(ctx)), store.Counts{Servers: 1, Reserved: 2})
	})
}

func TestBehindAProxyALobbyServesNobodyElseInClear(t *testing.T) {
	s := newScene(t, newDatabase(t, "sqlite"))
	config := generous
	config.ProxiesOnly = true
	config.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("192.0.2.0/24")}
	s.configure(config)
	for _, c := range []struct {
		peer, path string
		want       int
	}{
		{"192.0.2.1:1", "/v1/totals", http.StatusOK}, {"127.0.0.1:1", "/v1/totals", http.StatusOK},
		{"198.51.100.1:1", "/v1/totals", http.StatusForbidden}, {"198.51.100.1:1", "/healthz", http.StatusOK},
	} {
		r := httptest.NewRequest("GET", c.path, nil)
		w := httptest.NewRecorder()
		r.RemoteAddr = c.peer
		r.Header.Set("X-Forwarded-For", "192.0.2.1")
		s.lobbies[0].ServeHTTP(w, r)
		same(t, c.peer+c.path, w.Code, c.want)
	}
}
