//go:build cgo

package session_test

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/sim"
)

func TestBotsThatGlancePlayExactlyAsWithWholeViews(t *testing.T) {
	yard := courtyard(t)
	play := func(whole bool) (frames, hitsSeen uint64) {
		m := newMatch(t, setup{level: yard, seed: 3})
		m.onTick = func(f *sim.Frame) { frames = frames*31 + f.Hash() }
		for seed := range uint64(32) {
			p := m.connect(typical)
			b := bot.New(seed)
			dressed := false
			p.drive = func(now time.Duration) {
				if whole && dressed {
					b.SetGoals(p.Goals())
					p.SetControls(now, b.Think(p.World(), p.View(now)))
					return
				}
				b.Play(now, p.Session) // chooses a loadout, which lasts for 20 s
				dressed = true
			}
		}
		m.run(15 * time.Second)
		for _, p := range m.players {
			hitsSeen += p.Stats().HitsSeen
		}
		return frames, hitsSeen
	}
	frames, hitsSeen := play(false)
	if wantFrames, wantHits := play(true); frames != wantFrames || hitsSeen != wantHits || hitsSeen < 50 {
		t.Errorf("frames %x with %d hits seen, against %x with %d", frames, hitsSeen, wantFrames, wantHits)
	}
}
