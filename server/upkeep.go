package server

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// keepBans follows the ban list's file, and saves the changes that could not be saved at once, until stop is
// called. It has a goroutine of its own, as a disk that hangs must not silence the watchdog.
func (p *process) keepBans() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		ticker := time.NewTicker(upkeepInterval)
		defer ticker.Stop()
		for ctx.Err() == nil {
			select {
			case <-ctx.Done():
			case <-ticker.C:
			}
			p.syncBans()
		}
		p.bans.LogUnsaved()
	}()
	return func() {
		cancel()
		select {
		case <-done:
		case <-time.After(stuckAfter):
			p.log.Warn("the ban list's disk does not answer", "unsaved", p.bans.Unsaved())
		}
	}
}

func (p *process) syncBans() {
	if err := p.bans.Refresh(); err != nil {
		p.log.Warn("the ban list cannot be read, so the last one stays in force", "error", err)
	}
	// The admin's request has logged why its change was not saved.
	if waiting := p.bans.Unsaved(); waiting > 0 && p.bans.Save(time.Now()) == nil {
		p.log.Info("the ban list is saved", "changes", waiting)
	}
}

// health says what a host must mend. A restart would mend none of it but a stuck loop, and would lose the match
// and all that is unsaved, so the watchdog, Agones and /livez ask the server's own health.
func (p *process) health() error {
	err := errors.Join(p.server.health(), p.checkState())
	if unsaved := p.bans.Unsaved(); unsaved > 0 {
		err = errors.Join(err, fmt.Errorf("changes to the ban list are not saved: %d", unsaved))
	}
	return err
}

// checkState finds no fault with a server that keeps nothing, as it has warned of that at its start.
func (p *process) checkState() error {
	if p.folder == "" {
		return nil
	}
	if err := p.prober.Check(); err != nil {
		return fmt.Errorf("the state folder cannot be written: %w", err)
	}
	return nil
}
