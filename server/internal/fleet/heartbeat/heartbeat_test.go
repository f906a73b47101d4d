package heartbeat

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
)

const credential = "a-credential-of-some-length"

// A fixture stands in for both the server and its lobby.
type fixture struct {
	mu       sync.Mutex
	state    lobbyclient.State
	redeemed []string
	trusted  int
	// fault is how the lobby fails: down, hung or foreign.
	fault    string
	calls    []string
	families []*lobby.Endpoint
}

func (s *fixture) do(work func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	work()
}

func (s *fixture) State() (state lobbyclient.State) {
	s.do(func() { state = s.state })
	return state
}

func (s *fixture) Heartbeat() (beat lobbyclient.Heartbeat) {
	s.do(func() {
		beat = lobbyclient.Heartbeat{Redeemed: s.redeemed}
		s.redeemed = nil
	})
	return beat
}

func (s *fixture) HasNews() bool { return false }

func (s *fixture) Families() []*lobby.Endpoint { return s.families }

func (s *fixture) Trust(lobbyclient.Reply) { s.do(func() { s.trusted++ }) }

func (s *fixture) RoundTrip(r *http.Request) (*http.Response, error) {
	var beat lobbyclient.Heartbeat
	err, fault := json.NewDecoder(r.Body).Decode(&beat), ""
	s.do(func() {
		fault = s.fault
		s.calls = append(s.calls, fmt.Sprint(r.URL.Path[len("/v1/fleet/"):], " ", beat.State, beat.Redeemed))
	})
	reply := lobbyclient.Reply{ServerID: lobbyclient.ServerID(credential, beat.Instance), Keys: [][]byte{{1}}, NowMs: 1}
	switch fault {
	case "down":
		return nil, errors.New("connection refused")
	case "hung":
		<-r.Context().Done()
		return nil, r.Context().Err()
	case "other family":
		answer := httptest.NewRecorder()
		http.Error(answer, `{"code": "invalid", "error": "the heartbeat came over IPv6"}`, http.StatusBadRequest)
		return answer.Result(), err
	case "foreign":
		reply = lobbyclient.Reply{}
	}
	answer := httptest.NewRecorder()
	err = errors.Join(err, json.NewEncoder(answer).Encode(reply))
	return answer.Result(), err
}

// during changes the fixture, and returns the calls of the time that follows.
func (s *fixture) during(d time.Duration, change func()) (calls []string) {
	s.do(func() {
		s.calls = nil
		change()
	})
	time.Sleep(d)
	s.do(func() { calls = s.calls })
	return calls
}

func TestAServerStaysListedThroughWhateverTheLobbyDoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &fixture{state: lobbyclient.Open, fault: "down", redeemed: []string{"t1"}}
		endpoint, _ := lobby.NewEndpoint("http://lobby", s)
		var log strings.Builder
		m := Start(lobbyclient.NewClient(endpoint, credential), s, slog.New(slog.NewTextHandler(&log, nil)))
		for fault, most := range map[string]int{"down": 26, "hung": 12, "foreign": 26} {
			if calls := s.during(50*time.Second, func() { s.fault = fault }); len(calls) < 4 || len(calls) > most || m.Reachable() || s.trusted > 0 {
				t.Fatalf("with a lobby that is %s: %q", fault, calls)
			}
		}
		calls := s.during(20*time.Second, func() {
			s.fault = ""
			s.redeemed = []string{"t2"}
		})
		if !slices.Equal(calls[:2], []string{"heartbeat open[t1 t2]", "heartbeat open[]"}) || len(calls) > 5 || !m.Reachable() {
			t.Errorf("with the lobby back: %q", calls)
		}
		if calls := s.during(time.Minute, func() { s.state = "" }); len(calls) > 0 {
			t.Errorf("with nothing to report: %q", calls)
		}
		for _, state := range []lobbyclient.State{lobbyclient.Standby, lobbyclient.Draining} {
			if calls := s.during(time.Second/4, func() { s.state = state }); !slices.Contains(calls, fmt.Sprint("heartbeat ", state, "[]")) {
				t.Errorf("on becoming %s: %q", state, calls)
			}
		}
		s.during(6*time.Second, func() { s.fault = "hung" })
		began := time.Now()
		m.Stop()
		if time.Since(began) != deregisterTimeout || s.calls[len(s.calls)-1] != "farewell []" {
			t.Errorf("leaving took %v: %q", time.Since(began), s.calls)
		}
		if lines := strings.Count(log.String(), "\n"); lines > 6 || strings.Contains(log.String(), credential) {
			t.Errorf("the log:\n%s", &log)
		}
	})
}

func TestTheLobbyIsShownTheAddressOfEachFamilyNowAndThen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ipv4, ipv6 := &fixture{}, &fixture{fault: "hung"}
		s := &fixture{state: lobbyclient.Open, fault: "other family", redeemed: []string{"t1"}}
		for _, family := range []*fixture{ipv4, ipv6} {
			endpoint, _ := lobby.NewEndpoint("http://lobby", family)
			s.families = append(s.families, endpoint)
		}
		endpoint, _ := lobby.NewEndpoint("http://lobby", s)
		m := Start(lobbyclient.NewClient(endpoint, credential), s, slog.New(slog.DiscardHandler))
		defer m.Stop()
		time.Sleep(familyTimeout + time.Second)
		synctest.Wait()
		if !m.Reachable() || !slices.Equal(ipv4.calls, []string{"heartbeat open[t1]"}) {
			t.Errorf("after a refusal, over IPv4: %q", ipv4.calls)
		}
		s.during(familyInterval+time.Minute, func() { s.fault = "" })
		synctest.Wait()
		if len(ipv4.calls) != 2 || len(ipv6.calls) != 2 || !m.Reachable() {
			t.Errorf("over IPv4: %q; over IPv6: %q", ipv4.calls, ipv6.calls)
		}
	})
}
