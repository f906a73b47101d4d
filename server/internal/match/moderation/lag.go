package moderation

import (
	"fmt"
	"time"

	"github.com/salient-net/salient/server/internal/match/roster"
)

// minLagWitnesses is how many players must lag at once before the server's own link may be to blame.
const minLagWitnesses = 3

// lag is how long a player's link has been past the limits. It runs down again while the link is within them.
type lag struct {
	time   time.Duration
	warned bool
}

func (m *Moderator) hasHighPing(c *roster.Client) bool {
	return m.settings.MaxPingMs > 0 && c.Budget.RTT().Milliseconds() > int64(m.settings.MaxPingMs)
}

func (m *Moderator) isLagging(c *roster.Client) bool {
	lossy := m.settings.MaxLossPercent > 0 && c.Budget.Loss()*100 > float32(m.settings.MaxLossPercent)
	return c.Stage == roster.Playing && (lossy || m.hasHighPing(c))
}

// reviewLag warns and kicks. It blames no one while most players lag, as the fault is then the server's.
func (m *Moderator) reviewLag() {
	lagging := 0
	for _, c := range m.Roster.Connected() {
		if m.isLagging(c) {
			lagging++
		}
	}
	if lagging >= minLagWitnesses && 2*lagging > m.Roster.Players() {
		return
	}
	for _, c := range m.Roster.Connected() {
		l := &m.players.Of(c).lag
		if !m.isLagging(c) || m.isAdmin(c) {
			l.time = max(l.time-reviewInterval, 0)
			l.warned = l.warned && l.time > 0
			continue
		}
		l.time += reviewInterval
		switch {
		case l.warned && l.time >= m.settings.LagTime:
			m.kick(c.Person(), m.describeLag(c))
		case !l.warned && l.time >= m.settings.LagTime/2:
			l.warned = true
			m.Warn(c, "you will be kicked if you keep "+m.describeLag(c), "")
		}
	}
}

func (m *Moderator) describeLag(c *roster.Client) string {
	if m.hasHighPing(c) {
		return fmt.Sprintf("having a ping of %d ms; the limit is %d", c.Budget.RTT().Milliseconds(), m.settings.MaxPingMs)
	}
	return fmt.Sprintf("losing %.0f%% of packets; the limit is %d%%", c.Budget.Loss()*100, m.settings.MaxLossPercent)
}
