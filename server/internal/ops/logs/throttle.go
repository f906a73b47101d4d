package logs

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// burstLines is how many lines of one message may be logged at once: enough for the largest server to fill up four
	// times.
	burstLines = 2048
	// lineInterval is how often a message may be logged once its burst is used up.
	lineInterval = time.Second / 4
	// maxMessages is how many different messages get a limiter each. Any others share one.
	maxMessages = 256
)

// Throttle returns a logger that limits the rate of each message, for code whose lines a stranger can cause. The
// next line of that message to get through says how many were skipped.
func Throttle(log *slog.Logger) *slog.Logger {
	return slog.New(throttle{log.Handler(), &messageLimits{byMessage: map[string]*messageLimit{}}})
}

type throttle struct {
	slog.Handler
	*messageLimits
}

type messageLimits struct {
	mu        sync.Mutex
	byMessage map[string]*messageLimit
}

type messageLimit struct {
	limiter *rate.Limiter
	skipped int
}

func (t throttle) Handle(ctx context.Context, record slog.Record) error {
	skipped, allowed := t.allow(record.Message, record.Time)
	if !allowed {
		return nil
	}
	if skipped > 0 {
		record = record.Clone()
		record.AddAttrs(slog.Int("skipped_lines", skipped))
	}
	return t.Handler.Handle(ctx, record)
}

func (t throttle) WithAttrs(attrs []slog.Attr) slog.Handler {
	return throttle{t.Handler.WithAttrs(attrs), t.messageLimits}
}

func (t throttle) WithGroup(name string) slog.Handler {
	return throttle{t.Handler.WithGroup(name), t.messageLimits}
}

func (m *messageLimits) allow(message string, now time.Time) (skipped int, allowed bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.byMessage[message] == nil && len(m.byMessage) >= maxMessages {
		message = ""
	}
	limit := m.byMessage[message]
	if limit == nil {
		limit = &messageLimit{limiter: rate.NewLimiter(rate.Every(lineInterval), burstLines)}
		m.byMessage[message] = limit
	}
	if !limit.limiter.AllowN(now, 1) {
		limit.skipped++
		return 0, false
	}
	skipped = limit.skipped
	limit.skipped = 0
	return skipped, true
}
