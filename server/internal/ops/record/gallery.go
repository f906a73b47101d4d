package record

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/core/recording/replay"
)

// MaxWatchDelay bounds what is held back in memory.
const MaxWatchDelay = 15 * time.Minute

const (
	maxSpectators = 32
	// maxConnections also counts those that have yet to ask, or have been refused.
	maxConnections = 2 * maxSpectators
	// A spectator must send the request within patience, and take each writeBytes within it too.
	patience   = 10 * time.Second
	writeBytes = 64 << 10
	// refusalPause and maxConnections bound how fast passwords can be tried.
	refusalPause  = time.Second
	pollInterval  = 100 * time.Millisecond
	pulseInterval = 2 * time.Second
	// farewell lets spectators with no delay get the end of the last match.
	farewell = 3 * pollInterval
)

// A gallery serves the scenes of the current match over HTTP, as a replay that begins where the
// spectator came in.
type gallery struct {
	backlog
	log *slog.Logger
	// guard is nil if there is no password.
	guard  *securehttp.Guard
	server *http.Server
	done   chan struct{}

	spectators, connections atomic.Int32
}

func openGallery(config Config, log *slog.Logger) (*gallery, error) {
	switch {
	case config.WatchDelay < 0 || config.WatchDelay > MaxWatchDelay:
		return nil, fmt.Errorf("the spectators' delay is %v, and must be from 0 to %v", config.WatchDelay, MaxWatchDelay)
	case config.WatchPassword == "" && config.WatchDelay == 0:
		return nil, errors.New("spectators see every player, so they need a password or a delay")
	}
	g := &gallery{backlog: backlog{delay: config.WatchDelay}, log: log, done: make(chan struct{})}
	if config.WatchPassword != "" {
		g.guard = config.Identity.Guard(securehttp.Spectators, config.WatchPassword)
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", g.serve)
	g.server = &http.Server{
		Handler: routes, ReadTimeout: patience, WriteTimeout: patience, MaxHeaderBytes: 4 << 10, ConnState: g.count,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelDebug), ConnContext: securehttp.ConnContext,
	}
	g.server.SetKeepAlivesEnabled(false)
	go func() {
		defer close(g.done)
		if err := g.server.Serve(config.Identity.Listen(config.Watch)); !errors.Is(err, http.ErrServerClosed) {
			log.Warn("spectators can no longer connect", "reason", err)
		}
	}()
	return g, nil
}

func (g *gallery) count(conn net.Conn, state http.ConnState) {
	if state == http.StateClosed {
		g.connections.Add(-1)
	} else if state == http.StateNew && g.connections.Add(1) > maxConnections {
		conn.Close()
	}
}

// admit answers a request that it refuses.
func (g *gallery) admit(w http.ResponseWriter, r *http.Request) bool {
	if g.guard == nil {
		return true
	}
	err := g.guard.Check(w, r)
	if err == nil {
		return true
	}
	if r.Header.Get("Authorization") != "" {
		time.Sleep(refusalPause) // even if the other side hangs up, or that would be a faster way to tell
	}
	if errors.Is(err, securehttp.ErrWrong) {
		err = errors.New("the password is missing or wrong")
	}
	http.Error(w, err.Error(), http.StatusUnauthorized)
	return false
}

func (g *gallery) serve(w http.ResponseWriter, r *http.Request) {
	if !g.admit(w, r) {
		return
	}
	defer g.spectators.Add(-1)
	if g.spectators.Add(1) > maxSpectators {
		http.Error(w, fmt.Sprintf("the server has its limit of %d spectators", maxSpectators), http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Cache-Control", "no-store")
	if r.Method == http.MethodHead {
		return
	}
	out := feed{w, http.NewResponseController(w)}
	_ = out.control.SetReadDeadline(time.Time{}) // fails only once the connection has
	g.log.Info("spectator joined", "address", r.RemoteAddr)
	g.log.Info("spectator left", "address", r.RemoteAddr, "reason", g.stream(r.Context(), out))
}

// stream sends the rest of one match, and returns why it stopped.
func (g *gallery) stream(ctx context.Context, out feed) error {
	number := g.start(time.Now())
	opened := false
	spoke := time.Now()
	_, err := out.Write(replay.Signature())
	for err == nil {
		now := time.Now()
		switch p, due, lost := g.get(number, now); {
		case lost:
			return errors.New("too slow")
		case due && p.last && opened:
			return errors.Join(errors.New("the match is over"), writeRecords(out, p.record))
		case due && p.last:
			number++
		case due && !opened:
			opened, err = true, writeRecords(out, p.match.opening()...)
		case due:
			number++
			spoke = now
			err = writeRecords(out, p.record)
		case now.Sub(spoke) >= pulseInterval:
			spoke, err = now, writeRecords(out, replay.KeepAlive())
		default:
			select {
			case <-ctx.Done():
				return errors.New("hung up")
			case <-time.After(pollInterval):
			}
		}
	}
	return err
}

// A feed is a response that gives up on a spectator who stops reading.
type feed struct {
	response http.ResponseWriter
	control  *http.ResponseController
}

func (f feed) Write(data []byte) (int, error) {
	for part := range slices.Chunk(data, writeBytes) {
		if err := f.control.SetWriteDeadline(time.Now().Add(patience)); err != nil {
			return 0, err
		}
		if _, err := f.response.Write(part); err != nil {
			return 0, err
		}
	}
	return len(data), f.control.Flush()
}

func (g *gallery) close() {
	if g == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), farewell)
	defer cancel()
	if g.server.Shutdown(ctx) != nil {
		g.server.Close()
	}
	<-g.done
}
