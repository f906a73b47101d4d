// Package moderation owns what a server does by itself about its players' conduct: mutes, the word filter, votes, the
// steps against team-killing, kicks for idling and lag, and players' commands in chat. It does no I/O and reads no
// clock. Its state goes by identity, so it outlasts a connection and a match.
//
// It ends no connection itself: those to be removed come out as Kicks. It keeps no list of bans or mutes, which are the
// Host's.
package moderation

import (
	"errors"
	"log/slog"
	"maps"
	"strings"
	"time"

	"github.com/salient-net/salient/core/common/ratelimit"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/match/wordfilter"
)

// reviewInterval is how often idling, lag and what has expired are looked at.
const reviewInterval = time.Second

// A Post takes what the players are told.
type Post interface {
	Send(to roster.Audience, name string, data []byte) error
	Say(to roster.Audience, text string) error
}

// A Host is what moderation needs from the server around the match. Each function runs on the tick loop and must not
// block. Any may be nil.
type Host struct {
	// FindMute returns what a muted player is told.
	FindMute func(identity string) (notice string, muted bool)
	// Ban lists a ban. It may take a few seconds, for which moderation keeps the player out itself.
	Ban func(Ban)
	// Seen is told of each player who gets a seat.
	Seen func(who evidence.Person)
	// IsAdmin says who is immune to votes and to kicks for idling or lag, and is shown reports.
	IsAdmin func(identity string) bool
	// Command is offered each line of chat that starts with / or ! and is not a player's command. No one else sees a line
	// that it takes.
	Command func(from roster.Presence, line string) (taken bool)
	// Maps returns the maps that may be voted for, the likeliest first. ChooseMap has one played next, if it still can.
	Maps      func() []string
	ChooseMap func(name string) bool
}

// A Config is what a Moderator needs.
type Config struct {
	Roster  *roster.Roster
	History *sim.History
	Post    Post
	// State returns that of the match.
	State func() *match.State
	// OpenSlots returns how many slots anyone may take.
	OpenSlots func() int
	Host      Host
	Evidence  evidence.Sink
	Log       *slog.Logger
}

// A Moderator watches the players of one match after another.
type Moderator struct {
	Config
	settings Settings
	words    *wordfilter.Filter
	players  roster.PerClient[player]
	// now is when the newest tick was due.
	now, reviewAt time.Duration

	sanctions sanctions
	votes     votes
	teamKills teamKills
	cooldowns map[cooldown]time.Duration
}

// A player is the state of one connection.
type player struct {
	welcomed bool
	// muteNotice is empty unless they are muted.
	muteNotice string
	motions    ratelimit.Limiter
	activity   activity
	lag        lag
}

// New returns a moderator with zero Settings. Call Begin before using it.
func New(config Config) *Moderator {
	return &Moderator{
		Config: config, players: roster.NewPerClient[player](config.Roster), cooldowns: map[cooldown]time.Duration{},
		sanctions: sanctions{held: map[string]hold{}}, teamKills: teamKills{records: map[string]*record{}},
	}
}

// Apply replaces the settings and the word filter, which may be nil. A running vote keeps its terms.
func (m *Moderator) Apply(settings Settings, words *wordfilter.Filter) {
	m.settings = settings
	m.words = words
}

// Begin starts a match, which no one has entered yet.
func (m *Moderator) Begin(world *sim.World) {
	m.teamKills.begin(world)
	m.beginVotes()
}

// Seat takes on a client that has been accepted.
func (m *Moderator) Seat(c *roster.Client) {
	m.players.Of(c).motions = ratelimit.New(motionsPerSecond, burstMotions)
	m.refreshMute(c)
	if m.Host.Seen != nil {
		m.Host.Seen(c.Person())
	}
}

// Enter tells a client that has entered a match all that concerns it.
func (m *Moderator) Enter(now time.Duration, c *roster.Client) {
	m.now = now
	m.teamKills.lastInSlot[c.ID.Slot()] = c
	p := m.players.Of(c)
	if !p.welcomed {
		p.welcomed = true
		p.activity.at = now
		m.tell(c, strings.ReplaceAll(m.settings.Welcome, "{name}", c.Name))
	}
	if c.Muted {
		m.notifyMute(c)
	}
	for _, v := range m.votes.running {
		m.showVote(v, c)
	}
}

// Tick takes the inputs and the events of the tick that has just run, and acts on all that is due.
func (m *Moderator) Tick(now time.Duration, inputs []sim.Input, events []sim.Event) {
	m.now = now
	m.watchInputs(inputs)
	m.countTeamKills(events)
	m.judgeTeamKills()
	m.runVotes()
	if now < m.reviewAt {
		return
	}
	m.reviewAt = now + reviewInterval
	m.reviewIdling()
	m.reviewLag()
	m.forgetExpired()
}

func (m *Moderator) forgetExpired() {
	maps.DeleteFunc(m.cooldowns, func(_ cooldown, until time.Duration) bool { return until <= m.now })
	maps.DeleteFunc(m.sanctions.held, func(_ string, h hold) bool { return h.until <= m.now })
	maps.DeleteFunc(m.teamKills.records, func(_ string, r *record) bool {
		r.forgetBefore(m.now - m.settings.TeamKillMemory)
		return len(r.incidents) == 0
	})
}

// CheckName refuses a name that has a listed word.
func (m *Moderator) CheckName(name string) error {
	if m.words.Contains(name) {
		return errors.New("the name has a word that this server does not allow: choose another")
	}
	return nil
}

func (m *Moderator) isAdmin(c *roster.Client) bool {
	return m.Host.IsAdmin != nil && m.Host.IsAdmin(c.LastingID)
}
