package admission

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"net/netip"
	"slices"
	"time"

	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// rejoinLimit is how long after a player goes their rejoin key is honoured.
	rejoinLimit = 60 * time.Second
	// maxAbsences is how many are remembered. Beyond it the earliest to go are forgotten.
	maxAbsences = 4096
)

// An absence is a player who has gone, and gets their team and standing back if they return in time.
type absence struct {
	roster.Identity
	rejoinKey wire.RejoinKey
	addr      netip.Addr
	team      sim.Team
	standing  roster.Standing
	until     time.Duration
	// dropped is set if the connection was lost, not closed. Then the player's name and seat are kept for them.
	dropped bool
}

// standingOnReturn counts the death that the player owes, if any.
func (a *absence) standingOnReturn() roster.Standing {
	standing := a.standing
	if standing.Penalty.Death {
		scoring.CountKill(nil, &standing.Score, false)
	}
	standing.Penalty.Death = false
	return standing
}

// secrets makes bytes that no one without the key can foresee, even from all the earlier ones.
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

// RevokeRejoinKey makes the key that a client holds worthless.
func (ac *Controller) RevokeRejoinKey(c *roster.Client) { c.RejoinKey = ac.identities.secrets.next() }

// ClearStandings is for when play starts afresh. Those who are away keep only their teams.
func (ac *Controller) ClearStandings() {
	for i := range ac.identities.absences {
		ac.identities.absences[i].standing = roster.Standing{}
	}
}

// remember keeps the team and the standing of a client that goes.
func (ids *identities) remember(now time.Duration, c *roster.Client, dropped bool) {
	if c.Team == sim.NoTeam {
		return
	}
	until := ids.joins.Of(c).rejoinUntil
	if c.Stage == roster.Playing || c.Account != "" { // one who drops while loading has spent their ticket too
		until = max(now+rejoinLimit, c.Penalty.RespawnAt)
	}
	if len(ids.absences) == maxAbsences {
		ids.absences = slices.Delete(ids.absences, 0, 1)
	}
	ids.absences = append(ids.absences, absence{c.Identity, c.RejoinKey, c.Addr.Addr(), c.Team, c.Standing, until, dropped})
}

// forgetLapsed forgets those who have been gone too long.
func (ids *identities) forgetLapsed(now time.Duration) {
	ids.absences = slices.DeleteFunc(ids.absences, func(a absence) bool { return now > a.until })
}

// takeAbsence removes and returns the first that matches.
func (ids *identities) takeAbsence(matches func(absence) bool) (a absence, found bool) {
	i := slices.IndexFunc(ids.absences, matches)
	if i < 0 {
		return a, false
	}
	a = ids.absences[i]
	ids.absences = slices.Delete(ids.absences, i, i+1)
	return a, true
}

// rejoin gives a client the team and the standing that its rejoin key stands for, or else a new rejoin key.
func (ids *identities) rejoin(c *roster.Client, key wire.RejoinKey) {
	if a, found := ids.takeAbsence(func(a absence) bool { return hmac.Equal(a.rejoinKey[:], key[:]) }); found {
		c.Team = a.team
		c.RejoinKey = a.rejoinKey
		c.Standing = a.standingOnReturn()
		ids.joins.Of(c).rejoinUntil = a.until
		return
	}
	c.RejoinKey = ids.secrets.next()
	// A newcomer inherits the wait to respawn of anyone who left from the same address, or dropping the key would
	// skip it. A wait that is over still counts, as a mode may add its own.
	for _, a := range ids.absences {
		if owed := a.standing.Penalty; a.addr == c.Addr.Addr() && !owed.Untouched {
			c.Penalty.RespawnAt = max(c.Penalty.RespawnAt, owed.RespawnAt)
		}
	}
}
