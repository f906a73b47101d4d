package session

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/salient-net/salient/core/wire"
)

// What all downloads together may take, in Mbps.
const (
	DefaultDownloadMbps = 32
	MinDownloadMbps     = 1
	// MaxDownloadMbps is about 450 fragments a tick, which bounds the time that they take from it.
	MaxDownloadMbps = 256
)

const (
	// fragmentsPerTick bounds what all downloads together take from a tick: about 4 MB a second.
	fragmentsPerTick = 64
	// minFragmentBytes is the least that is worth a fragment's overhead. With more, a client on the lowest
	// allowance could never save up for one.
	minFragmentBytes = leastBytesPerSnapshot - datagramOverheadBytes - wire.FragmentOverheadBytes
	// maxMapStarts lets a client start again after a bad part, and no more.
	maxMapStarts = 2
)

// checkDownloadMbps takes zero for the default.
func checkDownloadMbps(mbps int) error {
	if mbps != 0 && (mbps < MinDownloadMbps || mbps > MaxDownloadMbps) {
		return fmt.Errorf("the bandwidth for downloads is %d Mbps, and must be from %d to %d", mbps, MinDownloadMbps, MaxDownloadMbps)
	}
	return nil
}

// A streamer deals the map and the blobs out to those who download them.
type streamer struct {
	// streams is the map's, then one for each offer.
	streams [][]byte
	offers  wire.Offers
	// turn is where in the clients the next tick starts, so that they share the limit evenly.
	turn     int
	fragment wire.StreamFragment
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
		*d = download{data, m.Stream, d.starts + 1, received, received}
	case !m.Start && m.Stream == d.stream && received <= d.sent && received >= d.received+wire.StreamStepBytes:
		d.received = received
	default:
		return false
	}
	c.deadline = at + loadingLimit
	return true
}

// sendStreams runs after the snapshots, so a player's stream gets only the credit that they left.
func (s *Session) sendStreams() {
	stream := &s.stream
	for left, idle := fragmentsPerTick, 0; left > 0 && idle < len(s.clients); idle++ {
		stream.turn = (stream.turn + 1) % len(s.clients)
		c := s.clients[stream.turn]
		d, room := &c.download, wire.FragmentBytes
		if c.stage == playing {
			room = min(room, c.creditBytes-datagramOverheadBytes-wire.FragmentOverheadBytes)
		}
		if d.sent == len(d.data) || d.sent >= d.received+wire.StreamWindowBytes || room < minFragmentBytes {
			continue
		}
		end := min(d.sent+room, len(d.data))
		stream.fragment = wire.StreamFragment{Match: s.welcome.Match, Offset: uint32(d.sent), Data: d.data[d.sent:end]}
		s.send(c, &stream.fragment)
		d.sent, left, idle = end, left-1, -1
	}
}
