package relay

import (
	"time"

	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/transport"
)

// This file sets bandwidth aside for each listener, by how many speakers they hear. The game is told as soon as that
// rises, and the listener is sent no more, so the game can make room before it is needed.

const (
	// datagramOverheadBytes is what IPv6, UDP, ENet and encryption add to a message.
	datagramOverheadBytes = 48 + 10 + transport.MaxOverhead
	// bundleOverheadBytes adds the most that the message's kind and its FlatBuffer do.
	bundleOverheadBytes = datagramOverheadBytes + 28

	// spareKbps of a reservation is for the transport's pings and acks, and for a burst every 5 s.
	spareKbps        = 5
	budgetBurstBytes = transport.MaxDatagram

	// kbpsDecay is how fast a reservation may fall, for each upkeep. It then covers short pauses in talk.
	kbpsDecay = 8
	// reportsOfARise is how many steps in a row tell a game server of one, as a report may be lost.
	reportsOfARise = 3
)

// kbpsFor returns the most that some speakers take, if they keep to their limits.
func kbpsFor(speakers int) uint8 {
	bytesPerSecond := framesPerSecond*bundleOverheadBytes + speakers*(framesPerSecond*voicewire.FrameHeaderBytes+opusBytesPerSecond)
	return uint8(min(spareKbps+bytesPerSecond*8/1000, voicewire.MaxKbps))
}

// reserve makes a listener's reservation cover those who hold their places, and their budget follow it.
func (room *Room) reserve(now time.Duration, c *connection) {
	c.neededKbps = max(c.neededKbps, kbpsFor(c.countSpeakers(now)))
	reserved := &room.kbps[c.seat.Seat]
	if c.neededKbps > *reserved {
		*reserved = c.neededKbps
		room.reportsDue = reportsOfARise
	}
	if c.budgetKbps != *reserved {
		c.budgetKbps = *reserved
		c.budget.SetRate(now, (int(*reserved)-spareKbps)*1000/8)
	}
}

// release lowers the reservations that were not needed since the last upkeep.
func (room *Room) release() {
	for i, kbps := range room.kbps {
		room.kbps[i] = kbps - min(kbps, kbpsDecay)
	}
	for _, c := range room.clients {
		room.kbps[c.seat.Seat] = max(room.kbps[c.seat.Seat], c.neededKbps)
		c.neededKbps = 0
	}
	room.reportsDue = max(room.reportsDue, 1)
}

// TakeReport returns the kbps that are set aside for each seat, with IPv6 headers, if the game is due to be told. The
// caller must not keep them.
func (room *Room) TakeReport() (kbps []uint8, due bool) {
	if room.reportsDue == 0 {
		return nil, false
	}
	room.reportsDue--
	return room.kbps, true
}

func (r *Relay) sendReports() {
	for _, room := range r.rooms {
		if room.server == nil {
			continue
		}
		if kbps, due := room.TakeReport(); due {
			r.usage.Kbps = kbps
			r.encoder.Send(r.host, room.server.peer, &r.usage)
		}
	}
}
