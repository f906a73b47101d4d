package relay

import (
	"slices"
	"time"

	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/transport"
)

const (
	// staleAfter is how long a seat's routes hold. After that it is neither heard nor sent anything, as the game may have
	// taken a right away meanwhile.
	staleAfter = time.Second
	// abandonedAfter is when a stale seat's client is disconnected too.
	abandonedAfter = 10 * time.Second
)

// A Room is one match's part of a relay.
type Room struct {
	relay *Relay
	id    uint64
	// server is nil for a room that Relay.OpenRoom gave to the relay's own process.
	server   *connection
	channels [voicewire.MaxChannels]voicewire.Channel
	// version is that of the routes which gave the channels.
	version uint32
	seats   []*seat
	clients []*connection
	// kbps has each seat's reservation. reportsDue is how many more times the game is to be told of them.
	kbps       []uint8
	reportsDue int
}

// A seat is a member, as the newest routes that list it have it.
type seat struct {
	voicewire.Member
	version uint32
	staleAt time.Duration
	// client is nil while no one is connected to it.
	client *connection
}

func (s *seat) isFresh(now time.Duration) bool { return now < s.staleAt }

// ID returns what a client's Join names the room by.
func (room *Room) ID() uint64 { return room.id }

// Update takes the routes of some seats. It ignores those for which it has newer ones.
func (room *Room) Update(now time.Duration, routes *voicewire.Routes) {
	if len(room.seats) == 0 || int32(routes.Version-room.version) >= 0 {
		room.channels = routes.Channels
		room.version = routes.Version
	}
	for i := range routes.Members {
		m := &routes.Members[i]
		for len(room.seats) <= int(m.Seat) {
			room.seats = append(room.seats, &seat{})
			room.kbps = append(room.kbps, 0)
		}
		s := room.seats[m.Seat]
		if s.staleAt != 0 && int32(routes.Version-s.version) < 0 {
			continue
		}
		if s.client != nil && (m.Token != s.Token || m.Player == 0) {
			room.relay.abort(s.client, transport.Closed)
		}
		if s.client != nil && m.Rights != s.Rights {
			s.client.spurt++
		}
		s.Member = *m
		s.version = routes.Version
		s.staleAt = now + staleAfter
	}
}

// mayHear reports whether the game lets a listener hear a speaker on a channel. On a channel that has a range, it also
// returns the square of their distance.
func (room *Room) mayHear(listener, speaker *seat, channel uint8) (distanceSquared float32, ok bool) {
	bit := uint16(1) << channel
	group := speaker.Groups[channel]
	if group == 0 || listener.Groups[channel] != group || speaker.Talk&bit == 0 || speaker.DeadOnly&bit != 0 && !listener.Dead {
		return 0, false
	}
	rangeM := room.channels[channel].RangeM
	if rangeM == 0 {
		return 0, true
	}
	offset := speaker.Feet.Sub(listener.Feet)
	distanceSquared = offset.Dot(offset)
	return distanceSquared, listener.Earshot.Has(speaker.Player) && distanceSquared <= rangeM*rangeM
}

// upkeep releases unused bandwidth, counts the speakers, and disconnects the abandoned.
func (room *Room) upkeep(now time.Duration) {
	room.release()
	for _, c := range slices.Backward(room.clients) {
		if c.isTalking(now) {
			room.relay.counters.Speakers++
		}
		if now-c.seat.staleAt >= abandonedAfter-staleAfter {
			room.relay.abort(c, transport.TimedOut)
		}
	}
}
