// Package admission decides who may join and when: the limits on connecting, the password, the lobby's tickets, names,
// identities, rejoining, reserved slots and the queue for a seat, the audit of a client's files, and the queue to enter
// the match. It owns each client's progress through those, and what is remembered of players who have gone.
//
// It removes no one itself, and knows nothing of the match but its Welcome: each step returns a Verdict, which
// the caller carries out.
package admission

import (
	"log/slog"
	"slices"
	"time"

	"github.com/salient-net/salient/core/common/ratelimit"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// Time-outs for a client that is connected but makes no progress in joining.
const (
	greetingLimit = 5 * time.Second
	// loadingLimit is the time-out for loading. It restarts whenever a download makes progress.
	loadingLimit = 30 * time.Second
)

// A Config holds the admission settings, which stay the same from one match to the next. SetPassword and SetSlots
// change some.
type Config struct {
	Roster *roster.Roster
	Log    *slog.Logger
	// Game is the one that the server was built with, and that each client must have been.
	Game *game.Game
	// Password may be empty. ServerKey is the public key of the transport, with which clients salt it.
	Password  string
	ServerKey [32]byte
	Tickets   TicketPolicy
	Settings  Settings
	// Banned and then Admit, if set, may refuse a player with an error that they are shown. Both are asked when a player
	// joins, gets a seat after waiting, or changes address. Banned is also asked once a second for each who waits.
	Banned, Admit func(roster.Candidate) error
	// Reserved, if set, reports whether a player may use the reserved slots, and goes to the front of the queue. It is
	// asked as often as Banned.
	Reserved func(lastingID string) bool
	// Evidence is told of refusals. It may be nil.
	Evidence evidence.Sink
	// Manifest lists the files that each client must prove to have.
	Manifest manifest.Manifest
	// Secret is what rejoin keys and the audit's nonces are made from. No client may know it.
	Secret [32]byte
	// EnterAtOnce turns off the pacing of entries.
	EnterAtOnce bool
}

// A Verdict is what the caller must do after a step, in the order of the fields. The zero value is nothing.
type Verdict struct {
	// Malformed is set for a message that was not expected at the client's stage.
	Malformed bool
	// Dismissals lists the clients to disconnect, which may include others than the one that the step was for.
	Dismissals []Dismissal
	// Accepted, if set, must be passed to Seat.
	Accepted *Applicant
	// Queued is set if the client has finished loading and joined the entry queue. Call NextToEnter.
	Queued bool
}

// A Dismissal is a client to disconnect.
type Dismissal struct {
	Client *roster.Client
	Reason schema.Reason
	Detail string
}

// A Controller takes clients from their first packet to the match.
type Controller struct {
	config Config
	roster *roster.Roster
	joins  roster.PerClient[join]
	game   wire.GameID

	password Password
	// passwordVersion counts the passwords that the server has had, from 1. Having none counts as one.
	passwordVersion uint64

	// connections limits each network's new connections, and guesses its wrong passwords.
	connections, guesses networkLimits
	// reports has an entry for each action of a refusal.
	reports map[string]*refusalReports

	waitlist   waitlist
	identities identities
	auditor    auditor
	entries    entryQueue

	welcome  wire.Welcome
	draining bool
	// tickAt is when the last tick was due.
	tickAt time.Duration
	// reviewedAt is when the queue was last reviewed.
	reviewedAt time.Duration
}

// A join is one client's progress through admission.
type join struct {
	// deadline is when the client is disconnected, unless it is playing by then.
	deadline      time.Duration
	handshakeHash [32]byte
	// hello is kept while the client works out its password's proof, and is nil otherwise.
	hello *wire.Hello
	// password is the client's proof of the password. It is zero until the client answers, or if it has none.
	password credential.PasswordProof
	// passwordVersion is that of the password with which the player was let in. It is zero once they are removed.
	passwordVersion uint64
	// waiter is set while the client waits for a seat.
	waiter *waiter
	hasMap bool
	audit  audit
	// rejoinUntil is when a returning player's rejoin key expires, if this attempt to join fails.
	rejoinUntil time.Duration
}

// New returns a Controller. It is slow if there is a password, which it hashes with Argon2id.
func New(config Config) *Controller {
	r := config.Roster
	joins := roster.NewPerClient[join](r)
	return &Controller{
		config: config, roster: r, joins: joins, game: wire.IdentifyGame(config.Game),
		password: HashPassword(config.Password, config.ServerKey), passwordVersion: 1,
		connections: newNetworkLimits(func() ratelimit.Limiter { return ratelimit.New(connectionsPerSecond, len(r.Slots())+spareConnections) }),
		guesses:     newNetworkLimits(func() ratelimit.Limiter { return ratelimit.Every(guessInterval, guessBurst) }),
		reports:     map[string]*refusalReports{},
		identities:  identities{roster: r, joins: joins, policy: config.Tickets, secrets: secrets{key: config.Secret}, standings: map[string]roster.Standing{}},
		auditor:     newAuditor(config.Manifest),
	}
}

// Begin starts a match. It sends everyone who has a seat back to loading, with the new Welcome.
func (ac *Controller) Begin(welcome wire.Welcome) {
	ac.welcome = welcome
	ac.entries = entryQueue{}
	ac.ClearStandings()
	for _, c := range ac.roster.Connected() {
		if c.HasSeat() {
			j := ac.joins.Of(c)
			j.hasMap = false
			j.rejoinUntil = ac.tickAt + rejoinLimit
			ac.sendWelcome(ac.tickAt, c, "")
		}
	}
}

// Drain refuses new players from now on, those in the queue too. Players who lost their connection may still rejoin.
func (ac *Controller) Drain() { ac.draining = true }

// Tick runs first in each tick. It returns the clients that have timed out while joining, newest connection first,
// and those that must leave the queue.
func (ac *Controller) Tick(due time.Duration) (overdue []Dismissal) {
	ac.tickAt = due
	ac.entries.tick()
	for _, c := range slices.Backward(ac.roster.Connected()) {
		if c.Stage == roster.Playing {
			continue
		}
		if j := ac.joins.Of(c); j.waiter == nil && due > max(j.deadline, j.audit.deadline) {
			overdue = append(overdue, Dismissal{c, schema.ReasonJoinTimedOut, "joining took too long"})
		}
	}
	return append(overdue, ac.reviewQueue(due)...)
}

// RenewDeadline restarts a loading client's time-out.
func (ac *Controller) RenewDeadline(now time.Duration, c *roster.Client) {
	ac.joins.Of(c).deadline = now + loadingLimit
}

// Receive takes one of the messages of joining: a Hello, Response, Ready or Proof.
func (ac *Controller) Receive(at time.Duration, c *roster.Client, message wire.Message) Verdict {
	switch m := message.(type) {
	case *wire.Hello:
		return ac.receiveHello(at, c, m)
	case *wire.Response:
		return ac.receiveResponse(at, c, m)
	case *wire.Ready:
		return ac.receiveReady(at, c, m)
	case *wire.Proof:
		return ac.receiveProof(at, c, m)
	}
	return Verdict{Malformed: true}
}

// Disconnect takes a client whose connection ends out of the queues, and remembers its team and standing for
// its return. dropped means that the connection was lost, not closed.
func (ac *Controller) Disconnect(c *roster.Client, dropped bool) {
	ac.dequeue(c, dropped)
	ac.entries.remove(c)
	ac.identities.remember(ac.tickAt, c, dropped)
}
