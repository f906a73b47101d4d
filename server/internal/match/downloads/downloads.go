// Package downloads owns the sending of the map, the scripts and the game's blobs: each client's progress, the queues,
// and the rate of all downloads together. It does not know what the files hold, nor when a client may enter.
package downloads

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// Limits on the total rate of all downloads, in Mbps.
const (
	DefaultMbps = 32
	MinMbps     = 1
	// MaxMbps is the highest setting. It is about 450 fragments a tick, which bounds the CPU time that downloads take
	// from a tick.
	MaxMbps = 256
)

const (
	fragmentOverheadBytes = budget.DatagramOverheadBytes + wire.FragmentOverheadBytes
	// minFragmentBytes is the smallest fragment that is worth its headers. If it were larger, a client on the lowest
	// budget could never accumulate enough credit for one.
	minFragmentBytes = budget.MinIntervalBytes - fragmentOverheadBytes
	// maxMapStarts limits how often a client may start the map's download. It allows a restart after a corrupt partial
	// download. A match with scripts allows one more start, for those.
	maxMapStarts = 2
	// Blobs go before maps on one tick in blobTickInterval, so they keep that share of the rate however many join.
	blobTickInterval = 4
	// blobTurnBytes is how much of a blob is sent before it queues again. A blob gets only a player's spare bandwidth,
	// so a large one would otherwise hold the front of the queue for most of an hour.
	blobTurnBytes = 128 << 10
	// waitNoticeInterval is how often a client that is being sent nothing is told its position in the queue.
	waitNoticeInterval = time.Second
)

// CheckMbps returns an error for a rate that is out of range. Zero stands for the default.
func CheckMbps(mbps int) error {
	if mbps != 0 && (mbps < MinMbps || mbps > MaxMbps) {
		return fmt.Errorf("the bandwidth for downloads is %d Mbps, and must be from %d to %d", mbps, MinMbps, MaxMbps)
	}
	return nil
}

// A Server sends streams, which are compressed files, to the clients that request them. The first in a queue gets all
// that its window allows, and the next gets what is left of the rate. So only as many are served at once as it takes to
// fill the rate, and a slow or stalled client takes only what it uses.
type Server struct {
	roster    *roster.Roster
	downloads roster.PerClient[download]
	tickBytes int

	match sim.Tick
	// streams is indexed by their numbers, and has nil for one that does not exist.
	streams [math.MaxUint8 + 1][]byte
	offers  wire.Offers

	mapQueue, blobQueue queue
	// leftBytes is what may still be sent in this tick. The last fragment may overdraw it.
	leftBytes int

	// These are reused, so that a tick allocates nothing.
	fragment wire.StreamFragment
	notice   wire.StreamWait
	heldUp   []*roster.Client
}

// A download is the progress of one client's current stream. A client has one at a time.
type download struct {
	// data is nil until a stream is started.
	data   []byte
	stream uint8
	starts int
	// sent and received are offsets into data. received is what the client has reported.
	sent, received int
	// serial identifies its entry in a queue, and turnEnd is the offset at which a blob goes to the back of the queue.
	serial  uint64
	turnEnd int
	// waiting is set from a notice of its position until the next fragment. noticeAt is when the next notice is due.
	waiting  bool
	noticeAt time.Duration
}

func (d *download) inProgress() bool { return d.sent < len(d.data) }

// New compresses the blobs, and keeps no reference to them. mbps must pass CheckMbps.
func New(r *roster.Roster, blobs map[string][]byte, mbps int) (*Server, error) {
	s := &Server{roster: r, downloads: roster.NewPerClient[download](r)}
	s.SetMbps(mbps)
	for i, name := range slices.Sorted(maps.Keys(blobs)) {
		hash, stream, err := wire.Pack(blobs[name])
		if err != nil {
			return nil, err
		}
		s.offers.Offers = append(s.offers.Offers, wire.Offer{Name: name, Hash: hash, StreamBytes: len(stream), FileBytes: len(blobs[name])})
		if err := s.offers.Check(); err != nil {
			return nil, err
		}
		s.streams[wire.MapStream+1+i] = stream
	}
	return s, nil
}

// SetMbps sets the rate of all downloads together, which must pass CheckMbps.
func (s *Server) SetMbps(mbps int) {
	s.tickBytes = cmp.Or(mbps, DefaultMbps) * 1_000_000 / 8 / sim.TickRate
}

// Begin starts a match, which is identified by its first tick, and cancels every download. scriptsStream may be nil.
func (s *Server) Begin(match sim.Tick, mapStream, scriptsStream []byte) {
	s.match = match
	s.streams[wire.MapStream] = mapStream
	s.streams[wire.ScriptsStream] = scriptsStream
	for _, c := range s.roster.Connected() {
		s.Cancel(c)
	}
}

// Cancel ends a client's download, if it has one.
func (s *Server) Cancel(c *roster.Client) { *s.downloads.Of(c) = download{} }

// InProgress reports whether a client has more to be sent.
func (s *Server) InProgress(c *roster.Client) bool { return s.downloads.Of(c).inProgress() }

// SendOffers tells a client which blobs there are.
func (s *Server) SendOffers(c *roster.Client) {
	if len(s.offers.Offers) > 0 {
		c.Send(&s.offers)
	}
}

// Receive takes a request to start a stream, or a report of progress. It reports whether the download progressed, and
// whether the request was valid. A request for an earlier match is valid, but is ignored.
func (s *Server) Receive(c *roster.Client, m *wire.StreamRequest) (progressed, ok bool) {
	if m.Match != s.match {
		return false, true
	}
	d := s.downloads.Of(c)
	received := int(m.ReceivedBytes)
	isBlob := wire.IsBlobStream(m.Stream)
	allowed := c.Stage == roster.Playing && isBlob || c.Stage == roster.Loading && !isBlob
	if !allowed || s.streams[m.Stream] == nil || received < 0 {
		return false, false
	}
	maxStarts := maxMapStarts
	if s.streams[wire.ScriptsStream] != nil {
		maxStarts++
	}
	// Only real progress counts, so that a seat cannot be held for ever.
	switch data := s.streams[m.Stream]; {
	case m.Start && received < len(data) && (c.Stage == roster.Playing || d.starts < maxStarts):
		*d = download{data: data, stream: m.Stream, starts: d.starts + 1, sent: received, received: received}
		s.enqueue(c, d)
	case !m.Start && m.Stream == d.stream && received <= d.sent && received >= d.received+wire.StreamStepBytes:
		d.received = received
	default:
		return false, false
	}
	return true, true
}

func (s *Server) enqueue(c *roster.Client, d *download) {
	if !wire.IsBlobStream(d.stream) {
		s.mapQueue.add(c, d)
		return
	}
	d.turnEnd = d.sent + blobTurnBytes
	s.blobQueue.add(c, d)
}

// Send sends one tick's fragments. A player's blob gets only what is left of their budget. age is that of the newest frame.
//
// It returns the clients that the server itself is holding up: they have been sent too little to report progress, so they must
// not time out. The slice is valid until the next call.
func (s *Server) Send(now time.Duration, age uint32) (heldUp []*roster.Client) {
	s.leftBytes = min(s.leftBytes, 0) + s.tickBytes
	clear(s.heldUp)
	s.heldUp = s.heldUp[:0]

	for _, c := range s.roster.Connected() {
		if d := s.downloads.Of(c); wire.IsBlobStream(d.stream) && d.sent >= d.turnEnd && d.inProgress() {
			s.enqueue(c, d)
		}
	}
	queues := [...]*queue{&s.mapQueue, &s.blobQueue}
	if age%blobTickInterval == 0 {
		slices.Reverse(queues[:])
	}
	for _, q := range queues {
		q.prune()
		s.serve(q, now)
		s.notifyWaiting(q, now)
	}
	return s.heldUp
}

// serve spends what is left of the tick's bytes on a queue, from its front.
func (s *Server) serve(q *queue, now time.Duration) {
	for _, e := range q.entries {
		for s.leftBytes > 0 && e.fragmentRoom() > 0 {
			s.sendFragment(e, now)
			q.servedTurn = max(q.servedTurn, e.turn)
		}
	}
}

// fragmentRoom returns how many bytes the client may be sent in one fragment, which may be none.
func (e entry) fragmentRoom() int {
	room := wire.FragmentBytes
	if e.client.Stage == roster.Playing {
		room = min(room, e.client.Budget.CreditBytes()-fragmentOverheadBytes)
	}
	d := e.download
	if room < minFragmentBytes || !d.inProgress() || d.sent >= d.received+wire.StreamWindowBytes {
		return 0
	}
	return room
}

func (s *Server) sendFragment(e entry, now time.Duration) {
	d := e.download
	data := d.data[d.sent:min(d.sent+e.fragmentRoom(), len(d.data))]
	s.fragment = wire.StreamFragment{Match: s.match, Offset: uint32(d.sent), Data: data}
	e.client.Send(&s.fragment)
	s.leftBytes -= len(data) + fragmentOverheadBytes
	d.sent += len(data)
	d.waiting = false
	d.noticeAt = now + waitNoticeInterval
}

// notifyWaiting sends their queue position to the clients that the rate limit left unserved, and lists the clients that
// the server is holding up.
func (s *Server) notifyWaiting(q *queue, now time.Duration) {
	ahead := 0
	for _, e := range q.entries {
		d := e.download
		if d.sent < d.received+wire.StreamStepBytes {
			s.heldUp = append(s.heldUp, e.client)
		}
		if now >= d.noticeAt && e.fragmentRoom() > 0 {
			s.notice = wire.StreamWait{Match: s.match, Place: uint16(ahead + 1)}
			e.client.Send(&s.notice)
			d.waiting = true
			d.noticeAt = now + waitNoticeInterval
		}
		if d.waiting {
			ahead++
		}
	}
}
