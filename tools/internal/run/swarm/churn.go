package swarm

import (
	"context"
	"time"

	"github.com/salient-net/salient/core/client"
)

// Turnover counts the bots that Config.Churn replaced, by how they left.
type Turnover struct {
	// Left disconnected properly, and Vanished went silent. A new bot replaced each.
	Left, Vanished int
	// Returned went silent, and came back with their rejoin keys.
	Returned int
}

// churn replaces a bot, if that is due. A bot that the server has dropped is kept, so that it is reported.
func (s *swarm) churn(ctx context.Context, now time.Duration) error {
	if s.config.Churn == 0 || now < s.nextChurn || len(s.clients) < s.config.Count {
		return nil
	}
	i := s.random.Below(len(s.clients))
	old := s.clients[i]
	if old.state != client.Playing || len(old.lost) > 0 {
		return nil
	}
	s.nextChurn = now + s.config.Churn
	next := &botClient{assignment: old.assignment, server: old.server}
	key := client.RejoinKey{}
	t := &s.turnover
	switch gone := t.Left + t.Vanished + t.Returned; gone % 3 {
	case 0:
		t.Left, next.name = t.Left+1, nameOf(s.config.Count+gone)
	case 1:
		t.Vanished, next.name = t.Vanished+1, nameOf(s.config.Count+gone)
		old.vanish()
	default:
		t.Returned, key = t.Returned+1, old.player.Session().RejoinKey()
		old.vanish()
	}
	old.close()
	if old.voice != nil {
		s.voice.include(old.voice, settledAfter)
	}
	s.departed.include(&old.counters, settledAfter)
	if err := s.connect(ctx, next, i, key); err != nil {
		return err
	}
	s.clients[i] = next
	return nil
}

// vanish closes the bot's sockets, so that it says no goodbye.
func (c *botClient) vanish() {
	c.socket.Close()
	if c.voice != nil && c.voice.socket != nil {
		c.voice.socket.Close()
	}
}
