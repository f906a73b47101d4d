package swarm

import (
	"context"
	"time"

	"github.com/salient-net/salient/core/client"
)

// Turnover counts the bots that went because of Config.Churn, by how.
type Turnover struct {
	// Left said goodbye, and Vanished did not. A newcomer took the place of each.
	Left, Vanished int
	// Returned vanished, and came back with their rejoin keys.
	Returned int
}

// churn replaces a bot, if one is due. One that the server has dropped stays, to be reported.
func (s *swarm) churn(ctx context.Context, now time.Duration) error {
	if s.config.Churn == 0 || now < s.nextChurn || len(s.members) < s.config.Count {
		return nil
	}
	i := s.random.Below(len(s.members))
	old := s.members[i]
	if old.state != client.Playing || len(old.lost) > 0 {
		return nil
	}
	s.nextChurn = now + s.config.Churn
	next := &member{seat: old.seat, site: old.site}
	key := client.RejoinKey{}
	t := &s.turnover
	switch gone := t.Left + t.Vanished + t.Returned; gone % 3 {
	case 0:
		t.Left, next.name = t.Left+1, nameOf(s.config.Count+gone)
	case 1:
		t.Vanished, next.name = t.Vanished+1, nameOf(s.config.Count+gone)
		old.socket.Close()
	default:
		t.Returned, key = t.Returned+1, old.player.Session().RejoinKey()
		old.socket.Close()
	}
	old.player.Close()
	s.departed.include(&old.tally, settledAfter)
	if err := s.connect(ctx, next, key); err != nil {
		return err
	}
	s.members[i] = next
	return nil
}
