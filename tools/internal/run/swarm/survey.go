package swarm

import (
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
)

const (
	// surveyInterval is well under the shortest time for which results are shown.
	surveyInterval = 100 * time.Millisecond
	// lingerFor lets the last scores arrive before a bot leaves the results.
	lingerFor = 1500 * time.Millisecond
)

// A part is a bot's part in its match, as the server last told it.
type part struct {
	standing client.Member
	outcome  match.State
	// played is set once it has been in a match that was under way, and resultsAt when that was over.
	played    bool
	resultsAt time.Duration
	// finished means that it has left because of Config.UntilEnd.
	finished bool
	// parted means that it was seen on another server or team than one of its party.
	parted bool
}

// survey runs between steps, and so has every session to itself.
func (s *swarm) survey(now time.Duration) {
	if now < s.nextSurvey {
		return
	}
	s.nextSurvey = now + surveyInterval
	firstOf, counted := map[int]*member{}, map[*site]bool{}
	for _, m := range s.members {
		s.arrivals.track(m)
		if m.state != client.Playing && m.resultsAt == 0 || m.state == client.Closed {
			continue
		}
		session := m.player.Session()
		if !counted[m.site] {
			counted[m.site], m.site.most = true, max(m.site.most, len(session.Roster()))
		}
		m.follow(now, session, s.config.UntilEnd)
		if m.party == 0 || m.standing.Team == sim.NoTeam {
			continue
		}
		if first := firstOf[m.party]; first == nil {
			firstOf[m.party] = m
		} else if first.site != m.site || first.standing.Team != m.standing.Team {
			m.parted = true
		}
	}
}

func (m *member) follow(now time.Duration, session *client.Session, untilEnd bool) {
	state := session.Match()
	over := state.Phase == match.Results
	if standing, ok := session.Member(session.ID()); ok && (over || m.resultsAt == 0) {
		m.standing, m.outcome = standing, *state
	}
	m.played = m.played || state.Phase == match.Playing
	switch {
	case !untilEnd || !m.played:
	case m.resultsAt == 0 && over:
		m.resultsAt = now
	case m.resultsAt > 0 && (!over || now-m.resultsAt >= lingerFor):
		m.finished = true
		m.state = client.Closed
		m.player.Close()
	}
}
