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
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// rejoinLimit is how long after a player goes their rejoin key is honoured.
	rejoinLimit = 60 * time.Second
	// maxAbsences is how many absent players are remembered. Beyond it, the oldest are forgotten.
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

// RevokeRejoinKey makes the key that a client holds worthless.
func (ac *Controller) RevokeRejoinKey(c *roster.Client) { c.RejoinKey = ac.identities.secrets.next() }

// ClearStandings resets the scores of absent players when play restarts. They keep their teams.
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
	if c.Stage == roster.Playing || c.Account != "" { // a client that drops while loading has already redeemed its ticket
		until = max(now+rejoinLimit, c.Penalty.RespawnAt)
	}
	if len(ids.absences) == maxAbsences {
		ids.absences = slices.Delete(ids.absences, 0, 1)
	}
	ids.absences = append(ids.absences, absence{c.Identity, c.RejoinKey, c.Addr.Addr(), c.Team, c.Standing, until, dropped})
}

// forgetLapsed drops the absences whose rejoin keys have expired.
func (ids *identities) forgetLapsed(now time.Duration) {
	ids.absences = slices.DeleteFunc(ids.absences, func(a absence) bool { return now > a.until })
}

// takeAbsence removes and returns the first absence that matches.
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
	// A new player inherits the respawn timer of anyone who left from the same address. Otherwise a player could skip
	// it by discarding their rejoin key. An expired timer still counts, as a mode may add its own delay.
	for _, a := range ids.absences {
		if owed := a.standing.Penalty; a.addr == c.Addr.Addr() && !owed.Untouched {
			c.Penalty.RespawnAt = max(c.Penalty.RespawnAt, owed.RespawnAt)
		}
	}
}
