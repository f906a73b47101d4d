package session

import (
	"time"

	"github.com/salient-net/salient/core/wire"
)

// fragmentsPerTick bounds what all downloads together take from a tick: about 4 MB a second.
const fragmentsPerTick = 64

// A streamer deals the map out to those who download it.
type streamer struct {
	data []byte
	// turn is where in the clients the next tick starts, so that they share the limit evenly.
	turn     int
	fragment wire.StreamFragment
}

type download struct {
	started        bool
	sent, received int
}

func (s *Session) receiveStreamRequest(at time.Duration, c *client, m *wire.StreamRequest) bool {
	d, received := &c.download, int(m.ReceivedBytes)
	// Only real progress renews the deadline, so a seat cannot be held for ever.
	if c.stage != loading || received > d.sent || d.started && received < d.received+wire.StreamStepBytes {
		return false
	}
	d.started, d.received, c.deadline = true, received, at+loadingLimit
	return true
}

func (s *Session) sendStreams() {
	stream := &s.stream
	for left, idle := fragmentsPerTick, 0; left > 0 && idle < len(s.clients); idle++ {
		stream.turn = (stream.turn + 1) % len(s.clients)
		c := s.clients[stream.turn]
		d := &c.download
		if !d.started || d.sent == len(stream.data) || d.sent >= d.received+wire.StreamWindowBytes {
			continue
		}
		end := min(d.sent+wire.FragmentBytes, len(stream.data))
		stream.fragment = wire.StreamFragment{Offset: uint32(d.sent), Data: stream.data[d.sent:end]}
		s.send(c, &stream.fragment)
		d.sent, left, idle = end, left-1, -1
	}
}
