// Package playout turns voice packets into sound, through an adaptive jitter buffer with error correction and loss
// concealment. It has no clock: time passes as the sound is read. Its memory is fixed, however many speak.
package playout

import (
	"sync"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/voice"
)

const (
	// StreamsOfAKind is one more than the speakers that a relay sends, since one may still be fading out.
	StreamsOfAKind = voice.MaxSpeakers + 1
	// Streams is how many a Listener has. The first half play the proximity channels, and the rest the radio.
	Streams = 2 * StreamsOfAKind
)

// Stats counts the frames that were played.
type Stats struct {
	// Of all Frames, Recovered were lost and rebuilt from the next packet, and Concealed were guessed.
	Frames, Recovered, Concealed int
}

// A Speaker is who a stream is playing.
type Speaker struct {
	// ID is zero while the stream is idle.
	ID      sim.ID
	Channel uint8
	LevelDB float64
}

// A Listener is one player's side of hearing. It is safe for concurrent use.
type Listener struct {
	mu        sync.Mutex
	streams   [Streams]*stream
	proximity [256]bool
	gains     map[sim.ID]float32
}

// NewListener returns a listener whose streams are read at a sample rate.
func NewListener(rate int) (*Listener, error) {
	l := &Listener{}
	for i := range l.streams {
		s, err := newStream(rate)
		if err != nil {
			return nil, err
		}
		l.streams[i] = s
	}
	return l, nil
}

// SetProximity says whether a channel is placed in the world.
func (l *Listener) SetProximity(channel uint8, isProximity bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.proximity[channel] = isProximity
}

// SetGains replaces the speakers' volumes, and keeps the map. One who is not in it has 1. One at 0 is silent at once.
func (l *Listener) SetGains(gains map[sim.ID]float32) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.gains = gains
	for _, s := range l.streams {
		s.gain = l.gainOf(s.speaker)
		if s.gain == 0 {
			s.clear()
		}
	}
}

func (l *Listener) gainOf(speaker sim.ID) float32 {
	if gain, ok := l.gains[speaker]; ok {
		return gain
	}
	return 1
}

// Push takes a copy of a packet that has arrived. It drops one for which no stream is free.
func (l *Listener) Push(frame voice.Frame) {
	l.mu.Lock()
	defer l.mu.Unlock()
	gain := l.gainOf(frame.Speaker)
	if gain == 0 || len(frame.Opus) > voice.MaxFrameBytes {
		return
	}
	if s := l.streamFor(frame.Speaker, frame.Channel); s != nil {
		s.gain = gain
		s.push(frame)
	}
}

// streamFor prefers the stream that the speaker had last, which knows their link, and then the longest unused.
func (l *Listener) streamFor(speaker sim.ID, channel uint8) *stream {
	streams := l.streams[StreamsOfAKind:]
	if l.proximity[channel] {
		streams = l.streams[:StreamsOfAKind]
	}
	var free *stream
	for _, s := range streams {
		if s.speaker == speaker && s.channel == channel {
			return s
		}
		if s.isIdle() && (free == nil || s.lastPacketAt < free.lastPacketAt) {
			free = s
		}
	}
	if free != nil {
		free.clear()
		free.speaker = speaker
		free.channel = channel
	}
	return free
}

// Read fills out with a stream's next samples. Every stream must be read all the time, also while it is silent.
func (l *Listener) Read(index int, out []float32) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.streams[index].read(out)
}

// Speakers returns who each stream is playing, or is about to.
func (l *Listener) Speakers() (speakers [Streams]Speaker) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, s := range l.streams {
		if !s.isIdle() {
			speakers[i] = Speaker{ID: s.speaker, Channel: s.channel, LevelDB: s.levelDB}
		}
	}
	return speakers
}

// Stats returns the counts since the listener was made.
func (l *Listener) Stats() (sum Stats) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, s := range l.streams {
		sum.Frames += s.stats.Frames
		sum.Recovered += s.stats.Recovered
		sum.Concealed += s.stats.Concealed
	}
	return sum
}

// Clear drops all that waits to be played.
func (l *Listener) Clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, s := range l.streams {
		s.clear()
	}
}
