package relay

import (
	"time"

	"github.com/salient-net/salient/core/common/ratelimit"
	"github.com/salient-net/salient/core/netcode/voicewire"
)

const (
	// A speaker may send a tenth more frames than real time, and 24 kbps of Opus. The bursts are half a second of that,
	// which a link that has stalled delivers at once.
	framesPerSecond, frameBurst   = 55, 25
	opusBytesPerSecond, opusBurst = 3000, 1500

	// pauseLimit is how long a speaker may send nothing and still count as talking. It covers several lost frames.
	pauseLimit = 200 * time.Millisecond
)

// A speaker is a client's state as a source of frames.
type speaker struct {
	frames, opusBytes ratelimit.Limiter
	// talkingUntil is pauseLimit after the newest frame, or the time of that frame if it was an end.
	talkingUntil time.Duration
	newestSeq    uint16
	spokeAt      time.Duration
	channel      uint8
	// spurt changes when the speaker changes channel, or their rights change. Their listeners may then be others.
	spurt uint32
}

func newSpeaker() speaker {
	return speaker{frames: ratelimit.New(framesPerSecond, frameBurst), opusBytes: ratelimit.New(opusBytesPerSecond, opusBurst)}
}

func (s *speaker) isTalking(now time.Duration) bool { return now < s.talkingUntil }

// allowFrame charges both of the speaker's rates, or neither.
func (s *speaker) allowFrame(now time.Duration, f *voicewire.Frame) bool {
	return s.frames.Has(now, 1) && s.opusBytes.AllowN(now, len(f.Opus)) && s.frames.Allow(now)
}

// observe follows whether the speaker is talking. A frame that an end has overtaken does not start them again.
func (s *speaker) observe(now time.Duration, f *voicewire.Frame) {
	if int16(f.Seq-s.newestSeq) < 0 && now-s.spokeAt < pauseLimit {
		return
	}
	if f.Channel != s.channel {
		s.channel = f.Channel
		s.spurt++
	}
	s.newestSeq = f.Seq
	s.spokeAt = now
	s.talkingUntil = now
	if !f.End {
		s.talkingUntil += pauseLimit
	}
}

// forward queues a client's frame for everyone who may hear it and has a place for its speaker.
func (r *Relay) forward(now time.Duration, from *connection, f *voicewire.Frame) {
	switch {
	case !from.allowFrame(now, f):
		r.counters.Dropped[TooFrequent]++
		return
	case !from.seat.isFresh(now):
		r.counters.Dropped[StaleRoutes]++
		return
	case from.seat.Talk>>f.Channel&1 == 0:
		r.counters.Dropped[NotAllowed]++
		return
	}
	r.counters.FramesReceived++
	r.talkingUntil = now + activeFor
	from.observe(now, f)
	f.Speaker = from.seat.Player
	room := from.room
	for _, to := range room.clients {
		distanceSquared, ok := room.mayHear(to.seat, from.seat, f.Channel)
		if !ok || to == from || !to.wants(f.Speaker) || !to.seat.isFresh(now) {
			continue
		}
		taken := to.takePlace(now, from, importance{room.channels[f.Channel].Priority, distanceSquared})
		if taken < 0 {
			r.counters.Dropped[Outranked]++
			continue
		}
		r.enqueue(now, to, from, f, to.isLeading(now, taken))
	}
}
