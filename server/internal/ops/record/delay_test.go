package record

import (
	"runtime"
	"testing"
	"time"
	"weak"
)

func TestMatchesThatAreHeldBackKeepNoWorldInMemory(t *testing.T) {
	r, _ := open(t, Config{Watch: listen(t), WatchDelay: MaxWatchDelay})
	m := begin(t, r, "first")
	play(r, m, 10)
	first := weak.Make(m.World.Level())
	play(r, begin(t, r, "second"), 10)
	await(t, "the first level is freed", func() bool {
		runtime.GC()
		return first.Value() == nil
	})
}

func TestTheMapsInTheDelayBufferAreBounded(t *testing.T) {
	b, m := &delayBuffer{delay: MaxWatchDelay}, &match{}
	m.openingBytes.Store(maxMapsBytes / 4)
	for range 9 {
		b.add(chunk{match: m, last: true}, time.Unix(0, 0))
	}
	if len(b.entries) != 4 {
		t.Errorf("%d matches are kept", len(b.entries))
	}
}

func TestAMapCountsThoughItWasPackedAfterItsMatchEnded(t *testing.T) {
	b := &delayBuffer{delay: MaxWatchDelay}
	for range 9 {
		m := &match{}
		b.add(chunk{match: m, last: true}, time.Unix(0, 0))
		m.openingBytes.Store(maxMapsBytes / 4)
	}
	if len(b.entries) != 5 { // the newest entry had no compressed map yet when it was added
		t.Errorf("%d matches are kept", len(b.entries))
	}
}
