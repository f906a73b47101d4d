package session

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
)

const (
	// returnLimit is how long after a player goes their rejoin key is honoured.
	returnLimit = 60 * time.Second
	// maxAbsences is how many are remembered. Beyond it the earliest to go are forgotten.
	maxAbsences = 4096
)

// A standing is a client's place in the match.
type standing struct {
	rejoinKey wire.RejoinKey
	score     scoring.Score
	// until is when the rejoin key of a player who is on the way back lapses, should they not make it.
	until time.Duration
	// dropped is set if the connection was lost, not closed.
	dropped bool
	penalty penalty
	// owed is the slots whose scores the client has still to be told, in turn, and owes says which are among them.
	owed []uint16
	owes [sim.MaxPlayers]bool
}

type absence struct {
	identity
	rejoinKey wire.RejoinKey
	team      sim.Team
	score     scoring.Score
	until     time.Duration
	dropped   bool
	penalty   penalty
	addr      netip.Addr
}

type returns struct {
	absences []absence
	secrets  uint64
}

// newSecret returns bytes that no one can foresee, even from all the earlier ones.
func (s *Session) newSecret() [16]byte {
	s.returns.secrets++
	mac := hmac.New(sha256.New, s.config.Secret[:])
	mac.Write(binary.LittleEndian.AppendUint64(nil, s.returns.secrets))
	return [16]byte(mac.Sum(nil))
}

// find returns the connection, or else the absence, that matches. With neither it is the zero arrival.
func (s *Session) find(matches func(who identity, key wire.RejoinKey) bool) arrival {
	for _, c := range s.clients {
		if c.stage != greeting && matches(c.identity, c.standing.rejoinKey) {
			return arrival{identity: c.identity, previous: c, returning: c.team != sim.NoTeam}
		}
	}
	for _, a := range s.returns.absences {
		if matches(a.identity, a.rejoinKey) {
			return arrival{identity: a.identity, returning: true}
		}
	}
	return arrival{}
}

// lapse forgets those who have been gone too long.
func (r *returns) lapse(now time.Duration) {
	r.absences = slices.DeleteFunc(r.absences, func(a absence) bool { return now > a.until })
}

// recognise gives a client what its rejoin key stands for, or else a new rejoin key.
func (s *Session) recognise(c *client, rejoinKey wire.RejoinKey) {
	r := &s.returns
	i := slices.IndexFunc(r.absences, func(a absence) bool { return hmac.Equal(a.rejoinKey[:], rejoinKey[:]) })
	if i < 0 {
		c.standing.rejoinKey = s.newSecret()
		// Coming back as a stranger must not be a way round the wait. One that is over still counts, as a mode may add its own.
		for _, a := range r.absences {
			if a.addr == c.addr.Addr() && !a.penalty.untouched {
				c.standing.penalty.respawnAt = max(c.standing.penalty.respawnAt, a.penalty.respawnAt)
			}
		}
		return
	}
	a := r.absences[i]
	c.team = a.team
	c.standing = standing{rejoinKey: a.rejoinKey, score: a.score, until: a.until}
	c.resume(a.penalty)
	r.absences = slices.Delete(r.absences, i, i+1)
}

// remember keeps the team and the score of a client that goes.
func (s *Session) remember(c *client) {
	if c.team == sim.NoTeam {
		return
	}
	r, until := &s.returns, c.standing.until
	if c.stage == playing || c.account != "" { // one who drops while loading has spent their ticket too
		until = max(s.tickAt+returnLimit, c.standing.penalty.respawnAt)
	}
	if len(r.absences) == maxAbsences {
		r.absences = slices.Delete(r.absences, 0, 1)
	}
	r.absences = append(r.absences, absence{c.identity, c.standing.rejoinKey, c.team, c.standing.score, until, c.standing.dropped, c.standing.penalty, c.addr.Addr()})
}
