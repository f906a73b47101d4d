// Package service runs a lobby: its listeners, its matchmaking loop and its clean-up.
package service

import (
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

	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/lobby/api"
	"github.com/salient-net/salient/server/internal/lobby/store"
	"github.com/salient-net/salient/server/internal/ops/web"
)

const (
	maxHeaderBytes = 8 << 10
	headerTimeout  = 5 * time.Second
	readTimeout    = 15 * time.Second
	writeTimeout   = 30 * time.Second
	idleTimeout    = 30 * time.Second
	// stopWait is how long Stop waits. It is long enough for every request in progress to finish or time out.
	stopWait = 15 * time.Second
)

// Config is a lobby's settings.
type Config struct {
	api.Config
	// Listen is HOST:PORT. So is Metrics, or empty for none.
	Listen, Metrics string
	// TLSCert and TLSKey are PEM files, or empty for plain HTTP.
	TLSCert, TLSKey string
	// InsecureHTTP allows plain HTTP from anyone. Without it, plain HTTP is accepted only from this machine and from
	// trusted proxies.
	InsecureHTTP bool
	// MaxConnections is how many connections are served at once. The rest wait.
	MaxConnections int
	// History is how long the players' lines of a match are kept. Zero means for ever.
	History time.Duration
	// GuestLife is how long a guest who has never played is kept after they last signed in. Zero means for ever.
	GuestLife time.Duration
	// Allocator may be nil.
	Allocator lobbyclient.Allocator
	Log       *slog.Logger
}

func (c *Config) plain() bool { return c.TLSCert == "" && c.TLSKey == "" }

// CheckExposure fails if secrets would reach the lobby unencrypted from other machines.
func (c *Config) CheckExposure() error {
	host, _, err := net.SplitHostPort(c.Listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	if c.plain() && !securehttp.IsLoopbackHost(host) && len(c.TrustedProxies) == 0 && !c.InsecureHTTP {
		return fmt.Errorf("--listen %s is open to other machines, whose secrets would cross the network in clear: give --tls-cert and --tls-key, "+
			"or the addresses of a proxy that has TLS in --trusted-proxies, or --insecure-http on a network that is encrypted or all your own", c.Listen)
	}
	return nil
}

// Check reports the errors that Start would, without serving anything.
func Check(config Config) error {
	listeners, err := new(Service).listen(config)
	if err != nil {
		return err
	}
	defer closeAll(listeners)
	if config.Metrics == "" {
		return nil
	}
	metrics, err := net.Listen("tcp", config.Metrics)
	if err != nil {
		return fmt.Errorf("--metrics: %w", err)
	}
	return metrics.Close()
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

// Start serves a store. The caller must still close the store.
func Start(s *store.Store, config Config) (*Service, error) {
	config.ProxiesOnly = config.plain() && !config.InsecureHTTP
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	service := &Service{failed: make(chan error, 2), stopMetrics: func() {}, server: &http.Server{
		Handler: api.New(s, config.Config, config.Log, registry), MaxHeaderBytes: maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
		// Anyone can cause these log lines with a bad TLS handshake, so they are only debug output.
		ErrorLog: slog.NewLogLogger(config.Log.Handler(), slog.LevelDebug),
	}}
	listeners, err := service.listen(config)
	if err != nil {
		return nil, err
	}
	if config.Metrics != "" {
		metrics, err := net.Listen("tcp", config.Metrics)
		if err != nil {
			closeAll(listeners)
			return nil, fmt.Errorf("--metrics: %w", err)
		}
		mux := http.NewServeMux()
		mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
		service.MetricsURL, service.stopMetrics = "http://"+metrics.Addr().String()+"/metrics", web.Serve(metrics, mux, config.Log)
	}
	for _, listener := range listeners {
		go func() { service.failed <- service.server.Serve(listener) }()
	}

	ctx, stop := context.WithCancel(context.Background())
	service.stopLoops = stop
	l := newLoops(s, config, registry)
	service.loops.Go(func() { l.repeat(ctx, "writing to the database", l.sync) })
	service.loops.Go(func() { l.repeat(ctx, "matchmaking", l.matchmake) })
	service.loops.Go(func() { l.repeat(ctx, "clean-up", l.expire) })
	service.loops.Go(func() { l.repeat(ctx, "deleting expired guests and sanctions", l.tidy) })
	service.loops.Go(func() { l.allocate(ctx) })
	if config.History > 0 {
		service.loops.Go(func() { l.repeat(ctx, "deleting old history", l.prune) })
	}
	return service, nil
}

func (s *Service) listen(config Config) ([]net.Listener, error) {
	if err := config.CheckExposure(); err != nil {
		return nil, err
	}
	listeners, err := listenTCP(config.Listen)
	if err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	for i := range listeners {
		listeners[i] = netutil.LimitListener(listeners[i], config.MaxConnections)
	}
	address := listeners[0].Addr().String()
	s.URL = "http://" + address
	if config.InsecureHTTP {
		s.URL = lobby.InsecureScheme + "://" + address
	}
	if config.plain() {
		return listeners, nil
	}
	pair := &certificate{certFile: config.TLSCert, keyFile: config.TLSKey, log: config.Log}
	if err := pair.load(); err != nil {
		closeAll(listeners)
		return nil, err
	}
	s.URL = "https://" + address
	for i := range listeners {
		listeners[i] = tls.NewListener(listeners[i], &tls.Config{GetCertificate: pair.get, MinVersion: tls.VersionTLS12})
	}
	return listeners, nil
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
