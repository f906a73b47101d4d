// Package voice decides who hears whom. It gives each player a seat at the relay, tells them their channels, and
// publishes the routes that the relay follows. It never sees a frame of voice, and never waits for the relay.
package voice

import (
	"cmp"
	"crypto/sha256"
	"log/slog"
	"math/rand/v2"
	"net/netip"
	"slices"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/voice/exchange"
	"github.com/salient-net/salient/server/mode"
)

const (
	refreshTicks = int(exchange.RefreshInterval * sim.TickRate / 1e9)
	// settleTicks is how long after a spawn or a teleport a player has no channel with a range. By then every earshot
	// at the relay is from their new place.
	settleTicks = snapshot.Interval + refreshTicks + 3
	// newcomerTicks is how long a newcomer has no squad. Squads list slots, and a mode may take a second to drop the
	// slot's last player.
	newcomerTicks = sim.TickRate + 1
	// maxNoticesPerTick spreads the messages that tell everyone of a new relay.
	maxNoticesPerTick = 16
	// sharedKbps is for the game's budget and voice together. The rest of the limit of 250 covers the game's transport,
	// the bursts of both, and what the game sends before it has learnt that voice needs more.
	sharedKbps = 225
)

// A Config is what a Router reads.
type Config struct {
	Roster   *roster.Roster
	History  *sim.History
	Exchange *exchange.Exchange
	// Secret is what tokens are made from. No client may know it.
	Secret [32]byte
	// Squads returns the squads that the mode has published.
	Squads func() *roster.Squads
	// Earshot sets a bit for the slot of each player whom a playing client may hear nearby.
	Earshot func(c *roster.Client, slots []uint64)
	Log     *slog.Logger
}

// A Router serves one match after another.
type Router struct {
	config Config
	tokens *rand.ChaCha8
	// seats only grows. A client keeps its seat from one match to the next.
	seats   []seat
	numbers roster.PerClient[seatNumber]
	seated  int

	footstepsM float32
	// shared is what the seats' rights were last worked out from, and channels is the mode's as of then.
	shared   sharedFacts
	channels []mode.VoiceChannel
	matches  uint32

	version      uint32
	untilRefresh int
	notice       wire.Voice
	// warned is set once the host has been told that the relay's address is of no use to some player.
	warned bool
}

// A seatNumber is one more than the index of a client's seat, or zero if it has none.
type seatNumber int

// sharedFacts are what everyone's rights depend on. Each number changes whenever the thing that it names does.
type sharedFacts struct {
	match, voice, squads uint32
	inResults            bool
	relay                wire.VoiceRelay
}

// New returns a router. Call Begin before using it.
func New(config Config) *Router {
	return &Router{
		config: config, tokens: rand.NewChaCha8(sha256.Sum256(append([]byte("salient voice tokens"), config.Secret[:]...))),
		seats: make([]seat, 0, len(config.Roster.Slots())), numbers: roster.NewPerClient[seatNumber](config.Roster),
		channels: make([]mode.VoiceChannel, 0, mode.MaxVoiceChannels),
		notice:   wire.Voice{Channels: make([]wire.VoiceChannel, 0, mode.MaxVoiceChannels)},
	}
}

// Begin starts a match.
func (r *Router) Begin(world *sim.World) {
	r.footstepsM = world.Rules().Interest.FootstepsM
	r.matches++
}

// GameKbps returns the most that the game may send a client, beside what the relay has set aside for its voice.
func (r *Router) GameKbps(c *roster.Client) int {
	if number := *r.numbers.Of(c); number != 0 {
		return min(sharedKbps-r.config.Exchange.Kbps(int(number)-1), budget.MaxKbps)
	}
	return budget.MaxKbps
}

// Tick must come last in each tick, after the mode has run. It publishes the routes at once if a right has changed.
func (r *Router) Tick(voice *mode.Voice, inResults bool) {
	squads := r.config.Squads()
	shared := sharedFacts{r.matches, voice.Revision(), squads.Revision, inResults, r.config.Exchange.Relay()}
	redefined := shared.relay != r.shared.relay || shared.match != r.shared.match ||
		shared.voice != r.shared.voice && !slices.Equal(r.channels, voice.Channels())
	if redefined {
		r.channels = append(r.channels[:0], voice.Channels()...)
	}
	everyone := shared != r.shared
	r.shared = shared

	changed := r.freeSeats() || redefined
	r.seatNewcomers()
	notices := 0
	for i := range r.seats {
		s := &r.seats[i]
		if s.client == nil {
			continue
		}
		s.untold = s.untold || redefined
		if s.observe(r.config.History.Newest()) || everyone {
			changed = r.updateRights(s, voice, squads) || changed
		}
		if s.untold && notices < maxNoticesPerTick {
			notices++
			r.tell(i)
		}
	}
	r.untilRefresh--
	if changed || r.untilRefresh <= 0 {
		r.publish()
	}
}

// freeSeats reports whether any client has gone.
func (r *Router) freeSeats() (freed bool) {
	for i := range r.seats {
		if c := r.seats[i].client; c != nil && !c.IsConnected() {
			r.seats[i] = seat{}
			r.seated--
			freed = true
		}
	}
	return freed
}

// seatNewcomers gives the first free seat, and a new token, to each client that has entered for the first time.
func (r *Router) seatNewcomers() {
	if r.seated == len(r.config.Roster.Connected()) {
		return
	}
	for _, c := range r.config.Roster.Connected() {
		number := r.numbers.Of(c)
		if *number != 0 || c.Stage != roster.Playing {
			continue
		}
		index := 0
		for index < len(r.seats) && r.seats[index].client != nil {
			index++
		}
		if index == voicewire.MaxSeats {
			return
		}
		if index == len(r.seats) {
			r.seats = append(r.seats, seat{})
		}
		r.seated++
		*number = seatNumber(index + 1)
		s := &r.seats[index]
		*s = seat{client: c, untold: true}
		_, _ = r.tokens.Read(s.token[:]) // never fails
	}
}

func (r *Router) publish() {
	if r.untilRefresh <= 0 { // a change does not put off the refresh, which an uplink expects on time
		r.untilRefresh = refreshTicks
	}
	r.version++
	routes := r.config.Exchange.Draft()
	*routes = voicewire.Routes{Version: r.version, Members: slices.Grow(routes.Members[:0], len(r.seats))[:len(r.seats)]}
	for id, channel := range r.channels {
		routes.Channels[id] = voicewire.Channel{RangeM: channel.RangeM, Priority: uint8(channel.Priority)}
	}
	for i := range r.seats {
		s, m := &r.seats[i], &routes.Members[i]
		*m = voicewire.Member{Seat: uint16(i), Rights: s.routed}
		if s.alive {
			m.Feet = r.config.History.Newest().Player(s.id).Feet
			r.config.Earshot(s.client, m.Earshot[:])
		}
	}
	r.config.Exchange.Publish()
}

// tell sends a seat's client the relay and their channels.
func (r *Router) tell(index int) {
	s := &r.seats[index]
	s.untold = false
	r.notice = wire.Voice{Relay: r.shared.relay, Seat: uint16(index), Token: s.token, Muted: s.muted, Channels: r.notice.Channels[:0]}
	for id, channel := range r.channels {
		if s.shown.Groups[id] == 0 {
			continue
		}
		shown := wire.VoiceChannel{
			ID: uint8(id), Name: channel.Name, Group: s.shown.Groups[id], RangeM: channel.RangeM,
			Talk: s.shown.Talk>>id&1 != 0, DeadOnly: s.shown.DeadOnly>>id&1 != 0,
		}
		if channel.AcrossTeams {
			shown.EnemyRangeM = min(channel.RangeM, r.footstepsM)
		}
		r.notice.Channels = append(r.notice.Channels, shown)
	}
	s.client.Send(&r.notice)
	r.checkReach(s.client.Addr.Addr())
}

// checkReach warns of a relay that has only private addresses, when it is first named to a player who has a public one.
func (r *Router) checkReach(player netip.Addr) {
	relay := &r.shared.relay
	named := cmp.Or(relay.IPv4, relay.IPv6)
	if r.warned || !named.IsValid() || isPublic(relay.IPv4) || isPublic(relay.IPv6) || !isPublic(player) {
		return
	}
	r.warned = true
	r.config.Log.Warn("the voice relay's address is private, so players from outside look for it at the game's: if it is not there, set voice.public_address",
		"relay", netip.AddrPortFrom(named, relay.Port))
}

func isPublic(addr netip.Addr) bool { return addr.IsGlobalUnicast() && !addr.IsPrivate() }
