package speechtest

import (
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/gdext/internal/audio"
)

func TestOnlyTheSameWordsAreRecognized(t *testing.T) {
	said := Orders(t, audio.Rate)[:8*audio.Rate]
	late := slices.Concat(make([]float32, 173*audio.Rate/1000), Amplify(said, -12))
	if c := Compare(said, late, audio.Rate); c.MedianDelay() != 173*time.Millisecond || c.Likeness < 0.99 || c.Dropouts > 0 {
		t.Errorf("a late, soft copy has %v", c)
	}

	// Noise that is as loud as the speech at each instant has its rhythm, but none of its words.
	shaped := Noise(len(said), 0, 1)
	for at := 0; at < len(said); at += audio.FrameSamples {
		frame := shaped[at:][:audio.FrameSamples]
		copy(frame, Amplify(frame, Level(said[at:][:audio.FrameSamples])))
	}
	for name, heard := range map[string][]float32{
		"noise": Noise(len(said), LevelDB, 1), "shaped noise": shaped, "silence": nil, "other words": Reply(t, audio.Rate),
	} {
		c := Compare(said, heard, audio.Rate)
		t.Logf("%s: %v", name, c)
		if c.Likeness >= Recognizable-0.1 {
			t.Errorf("%s is nearly recognized", name)
		}
	}

	holed := slices.Clone(said)
	for at := 0; at < len(holed); at += audio.Rate / 2 {
		clear(holed[at:][:audio.Rate/20])
	}
	if c := Compare(said, holed, audio.Rate); c.Dropouts < 0.03 {
		t.Errorf("speech with a tenth cut out has %v", c)
	}
}
