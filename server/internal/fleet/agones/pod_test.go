package agones

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/agones/agonestest"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
)

// pipes is a listener in memory, so that HTTP runs in virtual time.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}
func (p pipes) Close() error {
	close(p)
	return nil
}
func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }

// A fixture is a Pod between a stand-in for the sidecar and one for the server.
type fixture struct {
	*Pod
	t             *testing.T
	cluster       *agonestest.Sidecar
	down, stuck   atomic.Bool
	seats, drains atomic.Int64
	locked        atomic.Bool
	voicePort     atomic.Int64
}

func play(t *testing.T, state string, down bool, test func(s *fixture)) {
	synctest.Test(t, func(t *testing.T) {
		s := &fixture{t: t, cluster: agonestest.New(state)}
		listener := make(pipes)
		s.down.Store(down)
		gateway := &http.Server{Handler: s.cluster}
		go gateway.Serve(listener) //nolint:errcheck // it ends by Close
		defer gateway.Close()
		s.Pod = StartPod(Config{
			URL: "http://sidecar", Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
				if s.down.Load() {
					return nil, errors.New("connection refused")
				}
				near, far := net.Pipe()
				listener <- far
				return near, nil
			}},
			Describe: func() (map[string]string, int) {
				return Labels(lobby.Search{Region: "eu", Mode: "warfare"}, s.locked.Load()), 4
			},
			SetVoicePort: func(port uint16) { s.voicePort.Store(int64(port)) }, Idle: 2 * time.Minute, Grace: time.Minute,
			Seats: func() int { return int(s.seats.Load()) }, Drain: func() { s.drains.Add(1) }, Log: slog.New(slog.DiscardHandler),
			Health: func() error { return map[bool]error{true: errors.New("stuck")}[s.stuck.Load()] },
		})
		defer func() {
			s.Shutdown()
			if s.cluster.Get().State != "Shutdown" {
				t.Errorf("at the end: %+v", s.cluster.Get())
			}
		}()
		test(s)
	})
}

func (s *fixture) after(d time.Duration, cluster string, listed lobbyclient.State, drains int64) agonestest.GameServer {
	s.t.Helper()
	time.Sleep(d)
	synctest.Wait()
	got := s.cluster.Get()
	if got.State != cluster || s.State() != listed || s.drains.Load() != drains {
		s.t.Fatalf("%s with %d drains, in %+v", s.State(), s.drains.Load(), got)
	}
	return got
}

func (s *fixture) allocate() {
	s.cluster.Change(func(g *agonestest.GameServer) { g.State = allocated })
}

func TestAServerWaitsForItsSidecarAndTakesPlayersOnlyOnceAllocated(t *testing.T) {
	play(t, "Scheduled", true, func(s *fixture) {
		s.after(time.Minute, "Scheduled", "", 0)
		s.down.Store(false)
		if got := s.after(3*time.Second, ready, lobbyclient.Standby, 0); got.LabelsAtReady != 5 || got.Labels[sdkPrefix+regionKey] != "eu" || got.Capacity != 4 {
			t.Errorf("got %+v", got)
		}
		if hosts, port := s.Public(); !slices.Equal(hosts, []string{"203.0.113.7", "2001:db8::7"}) || port != "7042" || s.voicePort.Load() != 7043 {
			t.Errorf("players are sent to %s, port %s, and for voice to %d", hosts, port, s.voicePort.Load())
		}
		s.locked.Store(true)
		if got := s.after(10*time.Minute, ready, lobbyclient.Standby, 0); got.Labels[sdkPrefix+"salient-locked"] != "true" {
			t.Errorf("after a password was set: %+v", got)
		}
		s.cluster.BreakStreams()
		synctest.Wait()
		s.allocate()
		s.seats.Store(5) // includes a player who may yet rejoin
		if got := s.after(3*time.Second, allocated, lobbyclient.Open, 0); got.Players != 4 || got.Readies != 1 || got.Watches != 2 {
			t.Errorf("got %+v", got)
		}
	})
}

func TestOnlyALoopThatRunsOrHasStoppedOnPurposeIsHealthy(t *testing.T) {
	play(t, ready, false, func(s *fixture) {
		pingsIn10s := func() int {
			before := s.after(time.Second/2, ready, lobbyclient.Standby, 0).Pings
			return s.after(10*time.Second, ready, lobbyclient.Standby, 0).Pings - before
		}
		healthy := pingsIn10s()
		s.stuck.Store(true)
		stuck := pingsIn10s()
		s.Stopping()
		if stopping := pingsIn10s(); healthy != 5 || stuck != 0 || stopping != 5 {
			t.Errorf("%d, %d and %d pings", healthy, stuck, stopping)
		}
	})
}

func TestAnEmptyServerGivesItselfBackOnceNoOneCanBeOnTheWay(t *testing.T) {
	play(t, allocated, false, func(s *fixture) {
		s.after(119*time.Second, allocated, lobbyclient.Open, 0)
		s.after(30*time.Second, allocated, lobbyclient.Draining, 0)
		s.seats.Store(1)
		s.after(10*time.Minute, allocated, lobbyclient.Open, 0)
		s.seats.Store(0)
		s.after(179*time.Second, allocated, lobbyclient.Draining, 0)
		if got := s.after(time.Minute, allocated, lobbyclient.Draining, 1); got.Readies != 0 {
			t.Error("a server that started under an allocation undid it")
		}
	})
}

func TestAServerThatIsJoinedDirectlyAllocatesItself(t *testing.T) {
	play(t, ready, false, func(s *fixture) {
		s.seats.Store(1)
		s.after(time.Second, allocated, lobbyclient.Open, 0)
	})
}

func TestAServerDrainsWhenAgonesIsDoneWithIt(t *testing.T) {
	for _, change := range []func(*agonestest.GameServer){
		func(g *agonestest.GameServer) { g.Deleted = true },
		func(g *agonestest.GameServer) { g.Labels[retireLabel] = "true" },
		func(g *agonestest.GameServer) { g.State = "Unhealthy" },
	} {
		play(t, allocated, false, func(s *fixture) {
			s.seats.Store(1)
			s.after(time.Second, allocated, lobbyclient.Open, 0)
			s.cluster.Change(change)
			s.after(time.Second, s.cluster.Get().State, lobbyclient.Draining, 1)
		})
	}
}

func TestTheSidecarIsFoundByItsVariable(t *testing.T) {
	for value, want := range map[string]string{"": "", "9358": "http://127.0.0.1:9358", "0": "error", "80@example.com": "error"} {
		got, err := Find([]string{portVariable + "=" + value})
		if err != nil {
			got = "error"
		}
		if got != want {
			t.Errorf("%q gave %q, %v", value, got, err)
		}
	}
}
