// Package monitor owns a server's monitoring endpoints: /metrics, /healthz, /livez and the profiles. It changes
// nothing in the server.
package monitor

import (
	"fmt"
	"net/http"
	"regexp"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// A scrape waits for the tick in progress. These limits keep scrapes from piling up behind a loop that hangs.
const (
	maxScrapes    = 8
	scrapeTimeout = 10 * time.Second
)

// A Config says where the figures come from. Its functions are called from any goroutine.
type Config struct {
	// Sample is nil for a program that runs no match.
	Sample func() Sample
	// Health returns an error for anything that an operator must fix, and Live only if a restart would help. Neither
	// may wait for a tick.
	Health, Live func() error
	Profiles     bool
	// Collectors add metrics of their own.
	Collectors []prometheus.Collector
}

// Handler serves /metrics, /healthz, /livez and, if asked, /debug/pprof/.
func Handler(config Config) http.Handler {
	registry := prometheus.NewRegistry()
	// Unlike the usual figures of the heap, this one leaves out garbage, and so shows a leak.
	liveHeap := collectors.WithGoCollectorRuntimeMetrics(collectors.GoRuntimeMetricsRule{Matcher: regexp.MustCompile(`^/gc/heap/live:bytes$`)})
	registry.MustRegister(collectors.NewGoCollector(liveHeap), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	if config.Sample != nil {
		registry.MustRegister(collector(config.Sample))
	}
	registry.MustRegister(config.Collectors...)
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapes, Timeout: scrapeTimeout}))
	mux.HandleFunc("GET /healthz", serveCheck(config.Health))
	mux.HandleFunc("GET /livez", serveCheck(config.Live))
	if config.Profiles {
		mux.HandleFunc("GET /debug/pprof/{name...}", serveProfile)
	}
	return mux
}

func serveCheck(check func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if err := check(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	}
}
