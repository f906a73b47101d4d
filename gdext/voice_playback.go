package gdext

import (
	"fmt"

	"github.com/salient-net/salient/gdext/internal/audio/playout"
	"github.com/salient-net/salient/gdext/internal/godot"
)

// voicePlayback is the SalientVoicePlayback class, through which Godot's mixer reads one of a listener's streams.
type voicePlayback struct {
	listener *playout.Listener
	stream   int
	samples  [512]float32
}

func (*voicePlayback) Free() {}

// attach must come before the playback starts.
func (p *voicePlayback) attach(number int64, stream int) error {
	v := findVoice(number)
	if v == nil || stream < 0 || stream >= playout.Streams {
		return fmt.Errorf("voice %d has no stream %d", number, stream)
	}
	p.listener = v.link.Listener
	p.stream = stream
	return nil
}

func (p *voicePlayback) Mix(frames []godot.Vector2) {
	clear(frames)
	for p.listener != nil && len(frames) > 0 {
		samples := p.samples[:min(len(frames), len(p.samples))]
		p.listener.Read(p.stream, samples)
		for i, sample := range samples {
			frames[i] = godot.Vector2{X: sample, Y: sample}
		}
		frames = frames[len(samples):]
	}
}
