package moderation

import (
	"errors"
	"fmt"
	"time"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// holdTime is how long a banned player is kept out here, which is ample for the Host to list the ban.
const holdTime = 10 * time.Second

// A Kick is a client that the session is to remove, with what it is told.
type Kick struct {
	Client *roster.Client
	Reason string
}

// A Ban is one that the server has decided on by itself. It goes by identity alone.
type Ban struct {
	Who    evidence.Person
	Reason string
	// For is zero for a ban with no end.
	For time.Duration
	// Local is set for a ban that is not for the rest of a fleet.
	Local bool
}

type sanctions struct {
	kicks []Kick
	// held has the identities that have just been banned.
	held map[string]hold
}

type hold struct {
	until  time.Duration
	notice error
}

// TakeKicks returns those who are to be removed. The slice is valid until the next Tick.
func (m *Moderator) TakeKicks() []Kick {
	kicks := m.sanctions.kicks
	m.sanctions.kicks = kicks[:0]
	return kicks
}

// CheckHeld refuses a player whose ban the Host may not have listed yet.
func (m *Moderator) CheckHeld(identity string) error { return m.sanctions.held[identity].notice }

// Warn shows a player a warning. admin is who gave it, or empty for the server itself.
func (m *Moderator) Warn(c *roster.Client, text, admin string) {
	m.notify(c, match.Notice{Kind: match.Warning, Text: "Warning: " + text})
	m.Evidence.Report(evidence.Event{Kind: evidence.Sanction, Action: "warn", Target: c.Person(), Admin: admin, Text: text})
}

// Pardon forgets all that counts against an identity here.
func (m *Moderator) Pardon(identity string) {
	delete(m.sanctions.held, identity)
	if r := m.teamKills.records[identity]; r != nil {
		r.incidents = nil
		r.kicked = false
	}
}

// kick removes a player, if they are still there.
func (m *Moderator) kick(who evidence.Person, reason string) {
	m.remove(who, "kicked for "+reason)
	m.Log.Info("the server kicked a player", "name", who.Name, "identity", who.Identity, "reason", reason)
	m.Evidence.Report(evidence.Event{Kind: evidence.Sanction, Action: "kick", Target: who, Text: reason})
}

// ban removes a player, and keeps them out even if they have left already. The Host reports it, once it is listed.
func (m *Moderator) ban(b Ban) {
	notice := "banned from this server: " + b.Reason
	until := m.now + holdTime
	if b.For > 0 {
		notice = fmt.Sprintf("banned from this server for %s: %s", spell(b.For), b.Reason)
		until = m.now + min(b.For, holdTime)
	}
	m.remove(b.Who, notice)
	m.sanctions.held[b.Who.Identity] = hold{until, errors.New(notice)}
	if m.Host.Ban != nil {
		m.Host.Ban(b)
	}
}

func (m *Moderator) remove(who evidence.Person, notice string) {
	if c := m.Roster.ByLastingID(who.Identity); c != nil {
		m.sanctions.kicks = append(m.sanctions.kicks, Kick{c, notice})
	}
}
