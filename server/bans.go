package server

import (
	"context"
	"errors"
	"net/netip"
	"time"
)

// refuseBanned returns an admission hook that asks the ban list, and then the game's own hook, if it has one.
func (p *process) refuseBanned(own func(netip.Addr, string) error) func(netip.Addr, string) error {
	return func(address netip.Addr, name string) error {
		if ban, ok := p.bans.Find(address, time.Now()); ok {
			return errors.New(ban.Notice())
		}
		if own == nil {
			return nil
		}
		return own(address, name)
	}
}

// kickBanned catches players who were banned by an edit of the file, or by another server, until the tick loop ends.
func (p *process) kickBanned() {
	for ticks := time.Tick(superviseInterval); ; {
		select {
		case <-p.server.done:
			return
		case <-ticks:
			p.api.KickBanned()
		}
	}
}

// watchBans reloads the ban list when its file changes, and retries saves that failed, until stop is called. It
// has its own goroutine, so that a disk that hangs does not starve systemd's watchdog.
func (p *process) watchBans() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		ticker := time.NewTicker(superviseInterval)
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
	// A failure here is not logged again: the admin's request has logged it.
	if waiting := p.bans.Unsaved(); waiting > 0 && p.bans.Save(time.Now()) == nil {
		p.log.Info("the ban list is saved", "changes", waiting)
	}
}
