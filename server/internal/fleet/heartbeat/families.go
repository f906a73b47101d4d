package heartbeat

import (
	"context"
	"time"

	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
)

const (
	// familyInterval is how often the lobby is shown the server's address in each family, in case one has changed.
	familyInterval = 5 * time.Minute
	// familyTimeout is short, as a family that drops every packet holds up the next heartbeat.
	familyTimeout = 2 * time.Second
)

// sendOverEachFamily follows a usual heartbeat, and takes its error. A heartbeat shows the lobby only the address that
// it comes from, so now and then this sends one over each family. If one of those gets through, the server is listed.
func (s *Sender) sendOverEachFamily(ctx context.Context, state lobbyclient.State, usual error) error {
	// The lobby refuses a heartbeat of a family that the server does not listen on, until it knows another address.
	refused := lobbyclient.Unacceptable(usual)
	if usual != nil && !refused {
		s.familiesAt = time.Time{}
		return usual
	}
	if !refused && time.Since(s.familiesAt) < familyInterval {
		return nil
	}
	s.familiesAt = time.Now()
	for _, endpoint := range s.server.Families() {
		limited, cancel := context.WithTimeout(ctx, familyTimeout)
		if s.send(limited, endpoint, state) == nil {
			usual = nil
		}
		cancel()
	}
	return usual
}
