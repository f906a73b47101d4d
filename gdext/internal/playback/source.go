package playback

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/recording/replay"
)

const (
	// maxSpoolBytes limits the temporary file of a live stream. It is enough for days of a full match.
	maxSpoolBytes = 2 << 30
	// silenceTimeout is how long a server may send nothing. It sends a keep-alive every few seconds.
	silenceTimeout = 20 * time.Second
	// growthCheck is how often a file is measured, in case a server is still writing it.
	growthCheck = 500 * time.Millisecond
	// closeWait is how long closing waits for the temporary file to be removed, in case the game is quitting. It is
	// about one frame.
	closeWait = 20 * time.Millisecond
)

// A loadedReplay is a replay that is ready to play, with its map.
type loadedReplay struct {
	*replay.Reader
	level *level.Level
}

// A source loads a replay on its own goroutine, and follows it as it grows. A live one is spooled to a temporary file,
// so that it supports seeking like any other.
type source struct {
	stop  context.CancelFunc
	done  chan struct{}
	ready chan loadedReplay
	// failed receives the reason that a live stream stopped, or that nothing could be loaded.
	failed chan error
	size   atomic.Int64
}

func isLive(address string) bool {
	return strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
}

func openSource(address, password string) *source {
	ctx, stop := context.WithCancel(context.Background())
	s := &source{stop: stop, done: make(chan struct{}), ready: make(chan loadedReplay, 1), failed: make(chan error, 1)}
	go func() {
		defer close(s.done)
		// A panic on this goroutine would take the whole engine down.
		defer func() {
			if cause := recover(); cause != nil {
				s.fail(fmt.Errorf("internal error: %v", cause))
			}
		}()
		if isLive(address) {
			s.fail(s.watch(ctx, address, password))
		} else {
			s.fail(s.follow(ctx, address))
		}
	}()
	return s
}

func (s *source) close() {
	s.stop()
	select {
	case <-s.done:
	case <-time.After(closeWait):
	}
}

func (s *source) fail(err error) {
	select {
	case s.failed <- err:
	default:
	}
}

func (s *source) load(file *os.File) error {
	r, err := replay.Open(file, s.size.Load())
	if err != nil {
		return err
	}
	l, err := r.Level()
	if err == nil {
		s.ready <- loadedReplay{r, l}
	}
	return err
}

func (s *source) follow(ctx context.Context, path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for loaded := false; ; loaded = true {
		if info, err := file.Stat(); err == nil {
			s.size.Store(info.Size())
		}
		if !loaded {
			if err := s.load(file); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(growthCheck):
		}
	}
}

func (s *source) watch(ctx context.Context, address, password string) error {
	spool, err := os.CreateTemp("", "salient-*.srep")
	if err != nil {
		return err
	}
	// Where an open file can be removed, not even a crash leaves it behind.
	if os.Remove(spool.Name()) != nil {
		defer os.Remove(spool.Name())
	}
	defer spool.Close()
	s.fail(s.download(ctx, address, password, spool))
	<-ctx.Done() // what was received can still be played
	return ctx.Err()
}

func (s *source) download(ctx context.Context, address, password string, spool *os.File) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(silenceTimeout, func() { cancel(errors.New("the server has gone silent")) })
	defer watchdog.Stop()
	body, err := request(ctx, address, password)
	if err != nil {
		return err
	}
	defer body.Close()
	piece := make([]byte, 256<<10)
	for loaded := false; ; {
		watchdog.Reset(silenceTimeout)
		n, readErr := body.Read(piece)
		watchdog.Stop()
		if _, err := spool.Write(piece[:n]); err != nil {
			return err
		}
		if s.size.Add(int64(n)) > maxSpoolBytes {
			return fmt.Errorf("the stream is over the limit of %d bytes", int64(maxSpoolBytes))
		}
		if !loaded {
			err := s.load(spool)
			loaded = err == nil
			if !loaded && !errors.Is(err, replay.ErrEmpty) {
				return err
			}
		}
		if errors.Is(readErr, io.EOF) || errors.Is(readErr, io.ErrUnexpectedEOF) {
			return errors.New("the server has closed the stream")
		} else if readErr != nil {
			return readErr
		}
	}
}

// request first tries without the password, so that only a server that asks for one is sent its proof.
func request(ctx context.Context, address, password string) (io.ReadCloser, error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errors.New("the address is not a URL")
	}
	if r.URL.User != nil {
		return nil, errors.New("the address has a password in it: give that as watch_password")
	}
	r.Close = true
	// A round trip follows no redirect, so a server cannot send the game on to some other address.
	response, err := http.DefaultTransport.RoundTrip(r)
	if err == nil && response.StatusCode == http.StatusUnauthorized && password != "" {
		response.Body.Close()
		response, err = securehttp.Do(r, securehttp.Spectators, password)
	}
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	response.Body.Close()
	switch response.StatusCode {
	case http.StatusUnauthorized:
		return nil, errors.New("the spectators' password is missing or wrong")
	case http.StatusServiceUnavailable:
		return nil, errors.New("the server has no room for another spectator")
	}
	return nil, fmt.Errorf("%s is no address for spectators: it answers with the HTTP status %d", r.URL.Redacted(), response.StatusCode)
}
