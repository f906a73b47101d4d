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

// MaxWatchDelay is the longest delay for spectators, which bounds the memory that it takes.
const MaxWatchDelay = 15 * time.Minute

const (
	maxSpectators = 32
	// maxConnections also counts those that have sent no request yet, or have been refused.
	maxConnections = 2 * maxSpectators
	// spectatorTimeout is how long a spectator may take to send the request, and to read each writeBytes.
	spectatorTimeout = 10 * time.Second
	writeBytes       = 64 << 10
	// refusalPause and maxConnections bound how fast passwords can be tried.
	refusalPause      = time.Second
	pollInterval      = 100 * time.Millisecond
	keepAliveInterval = 2 * time.Second
	// spectatorCloseWait gives spectators with no delay the time to get the end of the last match.
	spectatorCloseWait = 3 * pollInterval
)

// A spectatorServer streams the current match over HTTP, as a replay that begins where the spectator joined.
type spectatorServer struct {
	delayBuffer
	log      *slog.Logger
	identity *securehttp.Identity
	// guard is nil if there is no password.
	guard  atomic.Pointer[securehttp.Guard]
	server *http.Server
	done   chan struct{}

	spectators, connections atomic.Int32
}

func serveSpectators(config Config, log *slog.Logger) (*spectatorServer, error) {
	switch {
	case config.WatchDelay < 0 || config.WatchDelay > MaxWatchDelay:
		return nil, fmt.Errorf("the spectators' delay is %v, and must be from 0 to %v", config.WatchDelay, MaxWatchDelay)
	case config.WatchPassword == "" && config.WatchDelay == 0:
		return nil, errors.New("spectators see every player, so they need a password or a delay")
	}
	s := &spectatorServer{delayBuffer: delayBuffer{delay: config.WatchDelay}, log: log, identity: config.Identity, done: make(chan struct{})}
	s.setPassword(config.WatchPassword)
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", s.serve)
	s.server = &http.Server{
		Handler: routes, ReadTimeout: spectatorTimeout, WriteTimeout: spectatorTimeout, MaxHeaderBytes: 4 << 10, ConnState: s.countConnection,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelDebug), ConnContext: securehttp.ConnContext,
	}
	s.server.SetKeepAlivesEnabled(false)
	go func() {
		defer close(s.done)
		if err := s.server.Serve(config.Identity.Listen(config.Watch)); !errors.Is(err, http.ErrServerClosed) {
			log.Warn("spectators can no longer connect", "reason", err)
		}
	}()
	return s, nil
}

func (s *spectatorServer) setPassword(password string) {
	var guard *securehttp.Guard
	if password != "" {
		guard = s.identity.Guard(securehttp.Spectators, password)
	}
	s.guard.Store(guard)
}

func (s *spectatorServer) countConnection(conn net.Conn, state http.ConnState) {
	if state == http.StateClosed {
		s.connections.Add(-1)
	} else if state == http.StateNew && s.connections.Add(1) > maxConnections {
		conn.Close()
	}
}

// admit checks the password. If it returns false, it has written the refusal.
func (s *spectatorServer) admit(w http.ResponseWriter, r *http.Request) bool {
	guard := s.guard.Load()
	if guard == nil {
		return true
	}
	err := guard.Check(w, r)
	if err == nil {
		return true
	}
	if r.Header.Get("Authorization") != "" {
		time.Sleep(refusalPause) // even if the client hangs up, or hanging up would let it guess faster
	}
	if errors.Is(err, securehttp.ErrWrong) {
		err = errors.New("the password is missing or wrong")
	}
	http.Error(w, err.Error(), http.StatusUnauthorized)
	return false
}

func (s *spectatorServer) serve(w http.ResponseWriter, r *http.Request) {
	if !s.admit(w, r) {
		return
	}
	defer s.spectators.Add(-1)
	if s.spectators.Add(1) > maxSpectators {
		http.Error(w, fmt.Sprintf("the server has its limit of %d spectators", maxSpectators), http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Cache-Control", "no-store")
	if r.Method == http.MethodHead {
		return
	}
	out := deadlineWriter{w, http.NewResponseController(w)}
	_ = out.control.SetReadDeadline(time.Time{}) // it fails only if the connection is already broken
	s.log.Info("spectator joined", "address", r.RemoteAddr)
	s.log.Info("spectator left", "address", r.RemoteAddr, "reason", s.stream(r.Context(), out))
}

// stream sends the rest of one match, and returns why it stopped.
func (s *spectatorServer) stream(ctx context.Context, out deadlineWriter) error {
	number := s.start(time.Now())
	opened := false
	lastWrite := time.Now()
	_, err := out.Write(replay.Signature())
	for err == nil {
		now := time.Now()
		switch c, due, lost := s.get(number, now); {
		case lost:
			return errors.New("too slow")
		case due && c.last && opened:
			return errors.Join(errors.New("the match is over"), writeRecords(out, c.record))
		case due && c.last:
			number++
		case due && !opened:
			opened, err = true, writeRecords(out, c.match.opening()...)
		case due:
			number++
			lastWrite = now
			err = writeRecords(out, c.record)
		case now.Sub(lastWrite) >= keepAliveInterval:
			lastWrite, err = now, writeRecords(out, replay.KeepAlive())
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

// A deadlineWriter writes a response, and times out on a spectator who stops reading.
type deadlineWriter struct {
	response http.ResponseWriter
	control  *http.ResponseController
}

func (d deadlineWriter) Write(data []byte) (int, error) {
	for part := range slices.Chunk(data, writeBytes) {
		if err := d.control.SetWriteDeadline(time.Now().Add(spectatorTimeout)); err != nil {
			return 0, err
		}
		if _, err := d.response.Write(part); err != nil {
			return 0, err
		}
	}
	return len(data), d.control.Flush()
}

func (s *spectatorServer) close() {
	if s == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), spectatorCloseWait)
	defer cancel()
	if s.server.Shutdown(ctx) != nil {
		s.server.Close()
	}
	<-s.done
}
