package admission

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"net/netip"
	"slices"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// rejoinLimit is how long after a player goes their rejoin key is honoured.
	rejoinLimit = 60 * time.Second
	// maxAbsences is how many absent players are remembered. Beyond it, the oldest lapse early. It also limits
	// the standings that are kept after that.
	maxAbsences = 4096
)

// An absence is a player who has gone, and gets their team and standing back if they return in time.
type absence struct {
	roster.Identity
	rejoinKey wire.RejoinKey
	network   netip.Prefix
	team      sim.Team
	standing  roster.Standing
	until     time.Duration
	// dropped is set if the connection was lost, not closed. Then the player's name is kept for them, and perhaps
	// their seat.
	dropped bool
	// passwordVersion is as in join.
	passwordVersion uint64
}

// standingOnReturn returns the score to restore, including any death that is charged for leaving.
func (a *absence) standingOnReturn() roster.Standing {
	standing := a.standing
	if standing.Penalty.Death {
		standing.Score.Deaths++
	}
	standing.Penalty.Death = false
	return standing
}

// secrets is a keyed random generator. Without the key, its output cannot be predicted even from all its earlier
// output.
type secrets struct {
	key   [32]byte
	count uint64
}

func (s *secrets) next() [16]byte {
	s.count++
	mac := hmac.New(sha256.New, s.key[:])
	mac.Write(binary.LittleEndian.AppendUint64(nil, s.count))
	return [16]byte(mac.Sum(nil))
}

// Remove is for a player who is about to be kicked. To come back they need the current password. One with an account
// also needs a new ticket, as the lobby may have banned them.
func (ac *Controller) Remove(c *roster.Client) {
	ac.joins.Of(c).passwordVersion = 0
	if c.Account != "" {
		c.RejoinKey = ac.identities.secrets.next()
	}
}

// ClearStandings resets the scores of absent players when play restarts. They keep their teams.
func (ac *Controller) ClearStandings() {
	clear(ac.identities.standings)
	for i := range ac.identities.absences {
		ac.identities.absences[i].standing = roster.Standing{}
	}
}

// remember keeps the team and the standing of a client that goes.
func (ids *identities) remember(now time.Duration, c *roster.Client, dropped bool) {
	if c.Team == sim.NoTeam { // a player who has not entered yet, and may have been given their standing back
		ids.keepStanding(&absence{Identity: c.Identity, standing: c.Standing})
		return
	}
	j := ids.joins.Of(c)
	until := j.rejoinUntil
	if c.Stage == roster.Playing || c.Account != "" { // a client that drops while loading has already redeemed its ticket
		until = max(now+rejoinLimit, c.Penalty.RespawnAt)
	}
	if len(ids.absences) == maxAbsences {
		ids.keepStanding(&ids.absences[0])
		ids.absences = slices.Delete(ids.absences, 0, 1)
	}
	ids.absences = append(ids.absences, absence{c.Identity, c.RejoinKey, transport.Network(c.Addr.Addr()), c.Team, c.Standing, until, dropped, j.passwordVersion})
}

// forgetLapsed drops the absences whose rejoin keys have expired, all but their standings.
func (ids *identities) forgetLapsed(now time.Duration) {
	for i := range ids.absences {
		if a := &ids.absences[i]; now > a.until {
			ids.keepStanding(a)
		}
	}
	ids.absences = slices.DeleteFunc(ids.absences, func(a absence) bool { return now > a.until })
}

// keepStanding keeps a player's score for the rest of the match, so that staying away does not clear a bad one.
func (ids *identities) keepStanding(a *absence) {
	if a.standing != (roster.Standing{}) && len(ids.standings) < maxAbsences {
		ids.standings[a.LastingID] = a.standingOnReturn()
	}
}

// restore gives a client that has its identity what the player had before: their standing in this match, and their
// team if they left lately. It keeps the rejoin key that it proved, if that still holds. Otherwise it gets a new one.
func (ids *identities) restore(now time.Duration, c *roster.Client, proven wire.RejoinKey) {
	c.RejoinKey = ids.secrets.next()
	if i := slices.IndexFunc(ids.absences, func(a absence) bool { return a.LastingID == c.LastingID }); i >= 0 {
		a := ids.absences[i]
		ids.absences = slices.Delete(ids.absences, i, i+1)
		c.Team = a.team
		c.Standing = a.standingOnReturn()
		ids.joins.Of(c).rejoinUntil = a.until
		if proven == a.rejoinKey {
			c.RejoinKey = proven
		}
		return
	}
	if standing, kept := ids.standings[c.LastingID]; kept {
		c.Standing = standing
		delete(ids.standings, c.LastingID)
	}
	if c.Account == "" {
		ids.inheritWait(now, c)
	}
}

// inheritWait gives a newcomer the respawn timer of anyone who left from the same network. Otherwise a player could
// skip it by making a new key. An expired timer still counts, as a mode may add its own delay.
func (ids *identities) inheritWait(now time.Duration, c *roster.Client) {
	network := transport.Network(c.Addr.Addr())
	for i := range ids.absences {
		if a := &ids.absences[i]; a.network == network && now <= a.until && !a.standing.Penalty.Untouched {
			c.Penalty.RespawnAt = max(c.Penalty.RespawnAt, a.standing.Penalty.RespawnAt)
		}
	}
}
