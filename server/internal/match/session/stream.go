package session

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// What all downloads together may take, in Mbps.
const (
	DefaultDownloadMbps = 32
	MinDownloadMbps     = 1
	// MaxDownloadMbps is about 450 fragments a tick, which bounds the time that they take from it.
	MaxDownloadMbps = 256
)

const (
	// minFragmentBytes is the least that is worth a fragment's overhead. With more, a client on the lowest
	// allowance could never save up for one.
	minFragmentBytes = leastBytesPerSnapshot - datagramOverheadBytes - wire.FragmentOverheadBytes
	// maxMapStarts lets a client start again after a bad part, and no more.
	maxMapStarts = 2
	// Blobs go before maps on one tick in blobTickInterval, so they keep that share of the rate however many join.
	blobTickInterval = 4
	// blobTurnBytes is how much of a blob is sent before it queues again. It comes no faster than play
	// allows, so a large one would keep its place for most of an hour.
	blobTurnBytes = 128 << 10
	// waitNoticeInterval is how often a client that is being sent nothing is told its place.
	waitNoticeInterval = time.Second
)

// checkDownloadMbps takes zero for the default.
func checkDownloadMbps(mbps int) error {
	if mbps != 0 && (mbps < MinDownloadMbps || mbps > MaxDownloadMbps) {
		return fmt.Errorf("the bandwidth for downloads is %d Mbps, and must be from %d to %d", mbps, MinDownloadMbps, MaxDownloadMbps)
	}
	return nil
}

// A streamer sends the map and the blobs to those who download them. The first in a queue is sent all that its
// window allows, and the next what is left of the rate. So as few are served at a time as fill the rate, and one
// that is slow or stalled takes only what it uses.
type streamer struct {
	// streams is the map's, then one for each offer.
	streams [][]byte
	offers  wire.Offers

	mapQueue, blobQueue downloadQueue
	// budgetBytes is what may still be sent in this tick. The last fragment may overdraw it.
	budgetBytes int
	fragment    wire.StreamFragment
	notice      wire.StreamWait
}

func newStreamer(blobs map[string][]byte) (streamer, error) {
	s := streamer{streams: [][]byte{wire.MapStream: nil}}
	for _, name := range slices.Sorted(maps.Keys(blobs)) {
		hash, stream, err := wire.Pack(blobs[name])
		if err != nil {
			return s, err
		}
		s.streams = append(s.streams, stream)
		s.offers.Offers = append(s.offers.Offers, wire.Offer{Name: name, Hash: hash, StreamBytes: len(stream), FileBytes: len(blobs[name])})
		if err := s.offers.Check(); err != nil {
			return s, err
		}
	}
	return s, nil
}

type download struct {
	// data is nil until a stream is started.
	data           []byte
	stream         uint8
	starts         int
	sent, received int
	// serial names its entry in a queue, and turnEnd is the offset at which a blob queues again.
	serial  uint64
	turnEnd int
	// waiting is set from a notice of its place until the next fragment. noticeAt is when the next is due.
	waiting  bool
	noticeAt time.Duration
}

// windowOpen reports whether the client's reports allow more to be sent.
func (d *download) windowOpen() bool {
	return d.sent < len(d.data) && d.sent < d.received+wire.StreamWindowBytes
}

// fragmentRoom returns how much of its download a client may be sent in one fragment, which may be nothing.
func (c *client) fragmentRoom() int {
	room := wire.FragmentBytes
	if c.stage == playing {
		room = min(room, c.creditBytes-datagramOverheadBytes-wire.FragmentOverheadBytes)
	}
	if room < minFragmentBytes || !c.download.windowOpen() {
		return 0
	}
	return room
}

func (s *Session) sendOffers(c *client) {
	if len(s.stream.offers.Offers) > 0 {
		s.send(c, &s.stream.offers)
	}
}

func (s *Session) receiveStreamRequest(at time.Duration, c *client, m *wire.StreamRequest) bool {
	if m.Match != s.welcome.Match {
		return true
	}
	d, received := &c.download, int(m.ReceivedBytes)
	allowed := c.stage == playing && m.Stream != wire.MapStream || c.stage == loading && m.Stream == wire.MapStream
	if !allowed || int(m.Stream) >= len(s.stream.streams) || received < 0 {
		return false
	}
	// Only real progress renews the deadline, so a seat cannot be held for ever.
	switch data := s.stream.streams[m.Stream]; {
	case m.Start && received < len(data) && (c.stage == playing || d.starts < maxMapStarts):
		*d = download{data: data, stream: m.Stream, starts: d.starts + 1, sent: received, received: received}
		s.enqueue(c)
	case !m.Start && m.Stream == d.stream && received <= d.sent && received >= d.received+wire.StreamStepBytes:
		d.received = received
	default:
		return false
	}
	c.deadline = at + loadingLimit
	return true
}

func (s *Session) enqueue(c *client) {
	d := &c.download
	if d.stream == wire.MapStream {
		s.stream.mapQueue.add(c)
		return
	}
	d.turnEnd = d.sent + blobTurnBytes
	s.stream.blobQueue.add(c)
}

// sendStreams runs after the snapshots, so a player's stream gets only the credit that they left.
func (s *Session) sendStreams() {
	stream := &s.stream
	tickBytes := cmp.Or(s.config.DownloadMbps, DefaultDownloadMbps) * 1_000_000 / 8 / sim.TickRate
	stream.budgetBytes = min(stream.budgetBytes, 0) + tickBytes

	for _, c := range s.clients {
		if d := &c.download; d.stream != wire.MapStream && d.sent >= d.turnEnd && d.sent < len(d.data) {
			s.enqueue(c)
		}
	}
	queues := [...]*downloadQueue{&stream.mapQueue, &stream.blobQueue}
	if s.history.Newest().Age%blobTickInterval == 0 {
		slices.Reverse(queues[:])
	}
	for _, q := range queues {
		q.prune(func(c *client) bool { return s.byPeer[c.peer] == c })
		s.serve(q)
		s.tendWaiting(q)
	}
}

// serve spends the tick's budget on a queue, from its front.
func (s *Session) serve(q *downloadQueue) {
	for _, e := range q.entries {
		for s.stream.budgetBytes > 0 && e.client.fragmentRoom() > 0 {
			s.sendFragment(e.client)
			q.servedRound = max(q.servedRound, e.round)
		}
	}
}

func (s *Session) sendFragment(c *client) {
	stream, d := &s.stream, &c.download
	data := d.data[d.sent:min(d.sent+c.fragmentRoom(), len(d.data))]
	stream.fragment = wire.StreamFragment{Match: s.welcome.Match, Offset: uint32(d.sent), Data: data}
	s.send(c, &stream.fragment)
	stream.budgetBytes -= len(data) + wire.FragmentOverheadBytes + datagramOverheadBytes
	d.sent += len(data)
	d.waiting = false
	d.noticeAt = s.tickAt + waitNoticeInterval
}

// tendWaiting keeps those whom the rate leaves out from timing out, and tells them their place.
func (s *Session) tendWaiting(q *downloadQueue) {
	ahead := 0
	for _, e := range q.entries {
		c, d := e.client, &e.client.download
		if d.sent < d.received+wire.StreamStepBytes { // too little for it to report
			c.deadline = s.tickAt + loadingLimit
		}
		if s.tickAt >= d.noticeAt && c.fragmentRoom() > 0 {
			s.stream.notice = wire.StreamWait{Match: s.welcome.Match, Place: uint16(ahead + 1)}
			s.send(c, &s.stream.notice)
			d.waiting = true
			d.noticeAt = s.tickAt + waitNoticeInterval
		}
		if d.waiting {
			ahead++
		}
	}
}
