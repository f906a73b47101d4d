package logs

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

const (
	// burstLines of one message cover the largest server filling up four times over.
	burstLines = 2048
	lineCost   = time.Second / 4
	// maxMessages is how many are told apart. Any others share one allowance.
	maxMessages = 256
)

// Throttle returns a logger that lets each message through only so often, for code whose lines a
// stranger can cause. The next line of that message says how many were skipped.
func Throttle(log *slog.Logger) *slog.Logger {
	return slog.New(throttle{log.Handler(), &allowances{byMessage: map[string]allowance{}}})
}

type throttle struct {
	slog.Handler
	*allowances
}

type allowances struct {
	mu        sync.Mutex
	byMessage map[string]allowance
}

type allowance struct {
	paidUntil time.Time
	skipped   int
}

func (t throttle) Handle(ctx context.Context, record slog.Record) error {
	skipped, allowed := t.spend(record.Message, record.Time)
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
	return throttle{t.Handler.WithAttrs(attrs), t.allowances}
}

func (t throttle) WithGroup(name string) slog.Handler {
	return throttle{t.Handler.WithGroup(name), t.allowances}
}

func (all *allowances) spend(message string, now time.Time) (skipped int, allowed bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if _, known := all.byMessage[message]; !known && len(all.byMessage) >= maxMessages {
		message = ""
	}
	a := all.byMessage[message]
	owed := max(a.paidUntil.Sub(now), 0) + lineCost
	if owed > burstLines*lineCost {
		all.byMessage[message] = allowance{a.paidUntil, a.skipped + 1}
		return 0, false
	}
	all.byMessage[message] = allowance{paidUntil: now.Add(owed)}
	return a.skipped, true
}
