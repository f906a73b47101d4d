package server

import (
	"context"
	"os"
	"time"
)

// superviseUnlessStuck is supervise, but returns an error if a pod is told to stop while its tick loop is stuck.
// Such a server would never drain, and would hold its node for the whole grace period.
func (p *process) superviseUnlessStuck(ctx context.Context) error {
	supervised := make(chan struct{})
	go func() { // supervise takes the server's lock, which a stuck loop holds
		defer close(supervised)
		p.supervise(ctx)
	}()
	for ticks := time.Tick(superviseInterval); ; {
		select {
		case <-supervised:
			return nil
		case <-ticks:
		}
		if err := p.server.health(); err != nil && p.pod != nil && ctx.Err() != nil {
			return err
		}
	}
}

// supervise feeds systemd's watchdog until the server is to stop.
func (p *process) supervise(ctx context.Context) {
	manager := os.Getenv(systemdSocketVariable)
	if err := notifySystemd(manager, systemdReady); err != nil {
		p.log.Warn("cannot reach the service manager", "error", err)
		manager = ""
	}
	// A failure is not logged: systemd acts on a missing report by itself.
	notify := func(state string) { _ = notifySystemd(manager, state) }
	defer notify(systemdStopping)
	ticker := time.NewTicker(superviseInterval)
	defer ticker.Stop()
	for signalled := ctx.Done(); ; {
		select {
		case <-signalled:
			if p.pod == nil {
				return
			}
			// Kubernetes signals at the start of the pod's grace period, so use that time to finish the match.
			p.log.Info("the pod is to stop, so the server drains; a second signal ends it at once")
			signalled = nil
			p.server.Drain()
		case <-p.server.Drained():
			return
		case <-p.server.done:
			return
		case <-ticker.C:
		}
		if p.server.health() == nil {
			notify(systemdAlive)
		}
	}
}
