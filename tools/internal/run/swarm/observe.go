package swarm

import (
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
)

const (
	// observeInterval is well under the shortest time for which a server shows results.
	observeInterval = 100 * time.Millisecond
	// lingerFor lets the last scores arrive before a bot leaves the results.
	lingerFor = 1500 * time.Millisecond
)

// A matchView is a bot's score and its match's state, as the server last sent them.
type matchView struct {
	standing client.Member
	outcome  match.State
	// played is set once the bot has been in a running match. resultsAt is when that match ended.
	played    bool
	resultsAt time.Duration
	// finished means that it has left because of Config.UntilEnd.
	finished bool
	// split means that the bot was seen on another server or team than a member of its party.
	split bool
}

// observe reads each bot's score and match state. It runs between steps, when no other goroutine uses the sessions.
func (s *swarm) observe(now time.Duration) {
	if now < s.nextObserve {
		return
	}
	s.nextObserve = now + observeInterval
	s.judgeVoice(now)
	firstOf, counted := map[int]*botClient{}, map[*gameServer]bool{}
	for _, c := range s.clients {
		s.joinQueue.track(c)
		if c.state != client.Playing && c.resultsAt == 0 || c.state == client.Closed {
			continue
		}
		session := c.player.Session()
		if !counted[c.server] {
			counted[c.server], c.server.mostPlayers = true, max(c.server.mostPlayers, len(session.Roster()))
		}
		c.observeMatch(now, session, s.config.UntilEnd)
		if c.party == 0 || c.standing.Team == sim.NoTeam {
			continue
		}
		if first := firstOf[c.party]; first == nil {
			firstOf[c.party] = c
		} else if first.server != c.server || first.standing.Team != c.standing.Team {
			c.split = true
		}
	}
}

func (c *botClient) observeMatch(now time.Duration, session *client.Session, untilEnd bool) {
	state := session.Match()
	over := state.Phase == match.Results
	if standing, ok := session.Member(session.ID()); ok && (over || c.resultsAt == 0) {
		c.standing, c.outcome = standing, *state
	}
	c.played = c.played || state.Phase == match.Playing
	switch {
	case !untilEnd || !c.played:
	case c.resultsAt == 0 && over:
		c.resultsAt = now
	case c.resultsAt > 0 && (!over || now-c.resultsAt >= lingerFor):
		c.finished = true
		c.state = client.Closed
		c.player.Close()
	}
}
