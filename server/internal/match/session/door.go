package session

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"time"

	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

const (
	// One address may connect as often as there are slots and spareCalls more, as a whole match may sit
	// behind one router, and then callsPerSecond. That also bounds how fast it can try passwords.
	spareCalls     = 128
	callsPerSecond = 2
	// maxGreeting is half of the server's spare connections. A real client's Hello comes with its
	// handshake, so only those who mean to say nothing stay for long.
	maxGreeting = 32

	// Everyone is told of each entry. entryBytesPerTick is what that may take of a client's allowance,
	// about a quarter. With much less, the last of 512 with the longest names would miss loadingLimit.
	entryBytesPerTick = 6000 / sim.TickRate
	entryBurstBytes   = 12000
	// entryOverheadBytes is the most that a Joined event adds to the name and the cosmetics.
	entryOverheadBytes = 40
)

// A door paces who connects and who enters the match, as each of them costs all the others.
type door struct {
	// password is nil if the server has none.
	password *credential.PasswordKey
	// paidUntil has the addresses whose connections have yet to be paid for, as of sweptAt.
	paidUntil map[netip.Addr]time.Duration
	sweptAt   time.Duration
	// queue holds those who are ready to enter, in turn.
	queue []*client
	// debtBytes is how far the entries are ahead of their rate.
	debtBytes int
}

func newDoor(config Config) door {
	return door{password: stretchPassword(config), paidUntil: map[netip.Addr]time.Duration{}}
}

func (d *door) answers(at time.Duration, from netip.Addr, slots int) bool {
	if at-d.sweptAt >= time.Second {
		maps.DeleteFunc(d.paidUntil, func(_ netip.Addr, until time.Duration) bool { return until <= at })
		d.sweptAt = at
	}
	until := d.paidUntil[from]
	allowed := wire.Quota{PerSecond: callsPerSecond, Burst: slots + spareCalls}.Spend(&until, at)
	d.paidUntil[from] = until
	return allowed
}

func (s *Session) connect(at time.Duration, event transport.Event) {
	c := &client{peer: event.Peer, addr: event.Addr, deadline: at + greetingLimit}
	if event.Handshake != nil {
		c.login.handshakeHash = event.Handshake.Hash
	}
	s.clients = append(s.clients, c)
	s.byPeer[event.Peer] = c
	if !s.door.answers(at, c.addr.Addr(), s.config.MaxPlayers) {
		s.dismiss(c, schema.ReasonFlooding, "too many connections have come from this address: wait a moment, and try again")
	} else if len(s.clients)-s.seated(nil) > maxGreeting {
		silent := slices.DeleteFunc(slices.Clone(s.clients), func(c *client) bool { return c.stage != greeting || c.login.hello != nil })
		for _, idler := range transport.ChooseEvictions(silent, maxGreeting, func(c *client) netip.Addr { return c.addr.Addr() }) {
			s.dismiss(idler, schema.ReasonJoinTimedOut, fmt.Sprintf("more than %d connections have yet to say hello", maxGreeting))
		}
	}
}

// admitIfDone queues a loading client for the match, if it has the map and has proved its resources.
func (s *Session) admitIfDone(c *client) {
	if c.hasMap && c.audit.proved == len(s.audited) {
		c.download = download{}
		c.deadline = s.tickAt + loadingLimit
		s.door.queue = append(s.door.queue, c)
		s.admitQueued()
	}
}

func (s *Session) admitQueued() {
	if len(s.departures) > 0 { // they may hold the last slots
		return
	}
	for d := &s.door; len(d.queue) > 0 && (d.debtBytes < entryBurstBytes || s.config.EnterAtOnce); {
		c := d.queue[0]
		d.queue = slices.Delete(d.queue, 0, 1)
		d.debtBytes = d.debtBytes + entryOverheadBytes + len(c.name) + len(c.cosmetics)
		s.admit(c)
	}
}

// turnDoor runs once a tick.
func (s *Session) turnDoor() {
	s.door.debtBytes = max(s.door.debtBytes-entryBytesPerTick, 0)
	s.admitQueued()
}
