package monitor

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func get(config Config, path string) (int, string) {
	return getFrom("127.0.0.1:5", config, path)
}

func getFrom(address string, config Config, path string) (int, string) {
	request := httptest.NewRequest(http.MethodGet, path, nil)
	response := httptest.NewRecorder()
	request.RemoteAddr = address
	Handler(config).ServeHTTP(response, request)
	return response.Code, response.Body.String()
}

func tick(t *Timing, move, send time.Duration) {
	t.Begin(time.Hour)
	t.Lap("move", time.Hour+move)
	t.Lap("send", time.Hour+move+send)
	t.End()
}

func TestMetricsHoldTheSample(t *testing.T) {
	s := Sample{Name: "a \"b\"\n\xff", Humans: 3, Drops: map[string]uint64{"malformed": 7}}
	tick(&s.Timing, time.Millisecond, time.Millisecond)
	tick(&s.Timing, 20*time.Millisecond, 0)
	tick(&s.Timing, 0, 2*time.Second)
	for i := range 100 {
		s.RoundTrips = append(s.RoundTrips, float64(100-i))
	}
	_, text := get(Config{Sample: func() Sample { return s }}, "/metrics")
	for _, want := range []string{
		`info{map="",mode="",name="a \"b\"\n` + "\ufffd" + `",phase=""} 1`, `players{kind="client"} 3`, `dropped_packets_total{reason="malformed"} 7`,
		`tick_seconds_bucket{le="0.001"} 0`, `tick_seconds_bucket{le="0.002"} 1`, `tick_seconds_bucket{le="1"} 2`, `tick_seconds_count 3`,
		`tick_overruns_total 2`, `tick_system_seconds_total{system="move"} 0.021`, `tick_system_seconds_total{system="send"} 2.001`,
		`round_trip_seconds{rank="median"} 50`, `round_trip_seconds{rank="p95"} 95`, `round_trip_seconds{rank="worst"} 100`,
	} {
		if !strings.Contains(text, "\nsalient_"+want+"\n") {
			t.Errorf("no %s", want)
		}
	}
}

func TestTimingATickAllocatesNothing(t *testing.T) {
	var timing Timing
	if n := testing.AllocsPerRun(100, func() { tick(&timing, 1, 2) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestProfilesAreOnlyForLoopback(t *testing.T) {
	if status, text := getFrom("192.0.2.1:5", Config{Profiles: true}, "/debug/pprof/goroutine?debug=2"); status != http.StatusForbidden {
		t.Errorf("%d %.80q", status, text)
	}
}

func TestHealthAndProfiles(t *testing.T) {
	well := Config{Health: func() error { return nil }}
	stuck := Config{Health: func() error { return errors.New("stuck") }, Live: well.Health, Profiles: true}
	for _, c := range []struct {
		Config
		path   string
		status int
		text   string
	}{
		{well, "/healthz", 200, "ok"}, {stuck, "/healthz", 503, "stuck"}, {stuck, "/livez", 200, "ok"}, {well, "/debug/pprof/heap", 404, ""},
		{stuck, "/debug/pprof/", 200, "heap"}, {stuck, "/debug/pprof/goroutine?debug=1", 200, "TestHealthAndProfiles"},
		{stuck, "/debug/pprof/profile?seconds=1", 200, "\x1f\x8b"}, {stuck, "/debug/pprof/trace?seconds=999", 400, "from 1 to 120"},
		{stuck, "/debug/pprof/cmdline", 404, ""},
	} {
		if status, text := get(c.Config, c.path); status != c.status || !strings.Contains(text, c.text) {
			t.Errorf("%s: %d %.80q", c.path, status, text)
		}
	}
}
