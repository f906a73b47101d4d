package playback

import (
	"bytes"
	"testing"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/recording/replay"
)

// A watchedFile counts the reads of a replay.
type watchedFile struct {
	*bytes.Reader
	reads int
}

func (f *watchedFile) ReadAt(p []byte, offset int64) (int, error) {
	f.reads++
	return f.Reader.ReadAt(p, offset)
}

func TestAFrameOfAReplayThatPlaysReadsNothingAndASlowDiskLosesNoEvent(t *testing.T) {
	file := &watchedFile{Reader: bytes.NewReader(sample(t))}
	r, err := replay.Open(file, file.Size())
	if err != nil {
		t.Fatal(err)
	}
	l, err := r.Level()
	if err != nil {
		t.Fatal(err)
	}
	var waiting []func()
	p := &Playback{source: &source{ready: make(chan loadedReplay, 1)}, background: func(work func()) { waiting = append(waiting, work) }}
	p.source.ready <- loadedReplay{r, l}
	p.Poll()
	kills := 0
	for frame := 0; !p.Status().Finished; frame++ {
		if frame%10 == 9 {
			for _, work := range waiting {
				work()
			}
			waiting = nil
		}
		file.reads = 0
		p.Play(0.7)
		f := p.Poll()
		if file.reads > 0 || f.Err != nil || frame > 100 {
			t.Fatalf("frame %d, at %+v, made %d reads: %v", frame, p.Status(), file.reads, f.Err)
		}
		for _, e := range f.Events {
			if e.Kind == client.Killed {
				kills++
			}
		}
	}
	if kills != 25 {
		t.Errorf("%d of 25 kills were shown", kills)
	}
}
