// Package service runs a lobby: its listeners, its rounds of matchmaking and its clean-up.
package service

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/net/netutil"

	"github.com/salient-net/salient/server/internal/fleet"
	"github.com/salient-net/salient/server/internal/lobby/api"
	"github.com/salient-net/salient/server/internal/lobby/store"
	"github.com/salient-net/salient/server/internal/web"
)

const (
	maxHeaderBytes = 8 << 10
	headerTimeout  = 5 * time.Second
	readTimeout    = 15 * time.Second
	writeTimeout   = 30 * time.Second
	idleTimeout    = 30 * time.Second
	// stopWait lets every request in progress finish or time out.
	stopWait = 15 * time.Second
)

// Config is a lobby's settings.
type Config struct {
	api.Config
	// Listen is HOST:PORT. So is Metrics, or empty for none.
	Listen, Metrics string
	// TLSCert and TLSKey are PEM files, or empty for plain HTTP.
	TLSCert, TLSKey string
	// MaxConnections are served at once, and the rest wait.
	MaxConnections int
	// History is how long the lines of a match are kept, or zero for ever.
	History time.Duration
	// Allocator may be nil.
	Allocator fleet.Allocator
	Log       *slog.Logger
}

// A Service is a running lobby.
type Service struct {
	// URL is where it listens, and MetricsURL where its metrics are, if anywhere.
	URL, MetricsURL string

	server      *http.Server
	failed      chan error
	stopMetrics func()
	stopLoops   context.CancelFunc
	loops       sync.WaitGroup
}

// Start serves a store, which stays the caller's to close.
func Start(s *store.Store, config Config) (*Service, error) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	service := &Service{failed: make(chan error, 1), stopMetrics: func() {}, server: &http.Server{
		Handler: api.New(s, config.Config, config.Log, registry), MaxHeaderBytes: maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
		// Anyone can cause these lines, by a bad handshake.
		ErrorLog: slog.NewLogLogger(config.Log.Handler(), slog.LevelDebug),
	}}
	listener, err := service.listen(config)
	if err != nil {
		return nil, err
	}
	if config.Metrics != "" {
		metrics, err := net.Listen("tcp", config.Metrics)
		if err != nil {
			listener.Close()
			return nil, fmt.Errorf("--metrics: %w", err)
		}
		mux := http.NewServeMux()
		mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
		service.MetricsURL, service.stopMetrics = "http://"+metrics.Addr().String()+"/metrics", web.Serve(metrics, mux, config.Log)
	}
	go func() { service.failed <- service.server.Serve(listener) }()

	ctx, stop := context.WithCancel(context.Background())
	service.stopLoops = stop
	l := newLoops(s, config, registry)
	service.loops.Go(func() { l.repeat(ctx, "matchmaking", l.round) })
	service.loops.Go(func() { l.repeat(ctx, "clean-up", l.tend) })
	service.loops.Go(func() { l.allocate(ctx) })
	if config.History > 0 {
		service.loops.Go(func() { l.repeat(ctx, "deleting old history", l.prune) })
	}
	return service, nil
}

func (s *Service) listen(config Config) (net.Listener, error) {
	listener, err := net.Listen("tcp", config.Listen)
	if err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	listener, s.URL = netutil.LimitListener(listener, config.MaxConnections), "http://"+listener.Addr().String()
	if cmp.Or(config.TLSCert, config.TLSKey) == "" {
		return listener, nil
	}
	pair := &certificate{certFile: config.TLSCert, keyFile: config.TLSKey, log: config.Log}
	if err := pair.load(); err != nil {
		listener.Close()
		return nil, err
	}
	s.URL = "https://" + listener.Addr().String()
	return tls.NewListener(listener, &tls.Config{GetCertificate: pair.get, MinVersion: tls.VersionTLS12}), nil
}

// Failed delivers the error with which the listener broke.
func (s *Service) Failed() <-chan error { return s.failed }

// Stop answers the requests in progress, and takes no more.
func (s *Service) Stop() {
	ctx, cancel := context.WithTimeout(context.Background(), stopWait)
	defer cancel()
	if s.server.Shutdown(ctx) != nil {
		s.server.Close()
	}
	s.stopLoops()
	s.loops.Wait()
	s.stopMetrics()
}
