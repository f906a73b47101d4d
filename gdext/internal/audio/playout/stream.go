package playout

import (
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/voice"
	"github.com/salient-net/salient/gdext/internal/audio"
	"github.com/salient-net/salient/gdext/internal/audio/opus"
	"github.com/salient-net/salient/gdext/internal/audio/speexdsp"
)

const (
	// timeoutFrames are concealed before a talk spurt that has no last packet counts as over.
	timeoutFrames = 5
	// fadeSamples at the end of a talk spurt keep it from clicking.
	fadeSamples = audio.Rate / 200
	// urgentLateness is corrected even where the splice can be heard: 40 ms.
	urgentLateness = 2 * audio.FrameSamples
)

// A stream plays one speaker at a time. Its only clock is the count of the samples that were read from it.
type stream struct {
	speaker sim.ID
	channel uint8
	gain    float32
	levelDB float64

	rate         int64
	samples      int64
	buffer       jitterBuffer
	decoder      *opus.Decoder
	resampler    *speexdsp.Resampler
	lastPacketAt int64
	// missed counts the frames since the last packet.
	missed int
	frame  audio.Frame
	room   [audio.FrameSamples + maxPeriod]float32
	// pending is the part of room that has yet to be played.
	pending []float32
	stats   Stats
}

func newStream(rate int) (*stream, error) {
	resampler, err := speexdsp.NewResampler(audio.Rate, rate)
	s := &stream{levelDB: audio.SilenceDB, rate: int64(rate), decoder: opus.NewDecoder(), resampler: resampler}
	s.buffer.delay.margin = firstMargin
	return s, err
}

// now returns the time of the next sample to be read, at audio.Rate.
func (s *stream) now() int64 { return s.samples * audio.Rate / s.rate }

func (s *stream) isIdle() bool { return s.buffer.isIdle() && len(s.pending) == 0 }

func (s *stream) clear() {
	s.buffer.clear()
	s.pending = nil
}

func (s *stream) push(frame voice.Frame) {
	// After a pause nothing old can still arrive, and a speaker whose game has restarted counts from anywhere.
	if s.isIdle() && s.now()-s.lastPacketAt > audio.Rate {
		s.clear()
		s.levelDB = audio.SilenceDB
	}
	s.lastPacketAt = s.now()
	s.buffer.push(frame, s.now())
}

func (s *stream) read(out []float32) {
	for len(out) > 0 {
		var read, written int
		switch {
		case len(s.pending) > 0:
			read, written = s.resampler.Process(s.pending, out)
			s.pending = s.pending[read:]
		case s.buffer.playing:
			s.playFrame()
		case s.buffer.waiting == 0:
			written = len(out)
			clear(out)
		case s.now() < s.buffer.startTime():
			written = min(int((s.buffer.startTime()-s.now())*s.rate/audio.Rate)+1, len(out))
			clear(out[:written])
		default:
			s.start()
		}
		out = out[written:]
		s.samples += int64(written)
	}
}

func (s *stream) start() {
	s.buffer.start(s.now())
	s.decoder.Reset()
	s.resampler.Reset()
	s.missed = 0
}

// playFrame fills pending with the next frame.
func (s *stream) playFrame() {
	b := &s.buffer
	lateness := b.lateness(s.now())
	own := b.at(b.next)
	isLast := own != nil && own.end
	s.decode(own, b.at(b.next+1))
	s.levelDB = audio.LevelDB(s.frame[:])
	s.pending = s.room[:audio.FrameSamples]
	for i, sample := range s.frame {
		s.pending[i] = float32(sample) / (1 << 15)
	}

	s.missed++
	if own != nil {
		s.missed = 0
		s.stretch(lateness)
	}
	// If packets have begun to come later, a concealed frame is the quickest way to wait for them.
	if b.waiting > 0 || lateness > -maxPeriod {
		b.advance()
	}
	if isLast || s.missed >= timeoutFrames {
		b.stop()
		s.fadeOut()
	}
	for i, sample := range s.pending {
		s.pending[i] = audio.Limit(sample * s.gain)
	}
}

func (s *stream) decode(own, following *packet) {
	s.stats.Frames++
	switch {
	case own != nil && s.decoder.Decode(own.opus(), &s.frame):
	case following != nil && s.decoder.Recover(following.opus(), &s.frame):
		s.stats.Recovered++
	default:
		s.decoder.Conceal(&s.frame)
		s.stats.Concealed++
	}
}

// stretch takes a period of the voice out of the frame, or adds one, to bring the delay towards its target.
func (s *stream) stretch(lateness int64) {
	if lateness < 0 {
		period := findPeriod(s.pending, max(int(-lateness), minPeriod), false)
		if period == 0 {
			period = findPeriod(s.pending, maxPeriod, lateness < -maxPeriod)
		}
		s.pending = lengthen(s.pending, period)
		return
	}
	s.pending = shorten(s.pending, findPeriod(s.pending, int(lateness), lateness > urgentLateness))
}

func (s *stream) fadeOut() {
	tail := s.pending[len(s.pending)-fadeSamples:]
	for i := range tail {
		tail[i] *= float32(fadeSamples-i) / fadeSamples
	}
}
