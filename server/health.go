package server

import (
	"errors"
	"fmt"
)

// health returns every problem that an operator must fix, for /healthz. A restart would mend only a stuck loop, and
// would lose the match and all that is unsaved. So systemd, Agones and /livez use Server.health instead.
func (p *process) health() error {
	err := errors.Join(p.server.health(), p.checkState())
	if unsaved := p.bans.Unsaved(); unsaved > 0 {
		err = errors.Join(err, fmt.Errorf("changes to the ban list are not saved: %d", unsaved))
	}
	return err
}

// checkState returns an error if the state folder cannot be written. Having none is no error, as the start has
// warned of that.
func (p *process) checkState() error {
	if p.State == "" {
		return nil
	}
	if err := p.prober.Check(); err != nil {
		return fmt.Errorf("the state folder cannot be written: %w", err)
	}
	return nil
}
