package playback

import (
	"bytes"
	"testing"

	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/gdext/internal/link"
)

func TestAReplayHasItsOwnRulesOrElseThoseOfItsCatalog(t *testing.T) {
	file := sample(t)
	r, err := replay.Open(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	l, err := r.Level()
	if err != nil {
		t.Fatal(err)
	}
	// The catalog lacks a weapon's damage, so a stand-in has the rifle's.
	for _, c := range []struct {
		extra  string
		damage int
	}{{"", 22}, {"\n[weather]\nrain = true\n", 30}} {
		header := r.Header
		header.Rules += c.extra
		got, err := rulesOf(&header)
		if err == nil {
			err = new(link.Frame).EnterMatch(l, got, header.Declaration)
		}
		if err != nil {
			t.Fatalf("with %q: %v", c.extra, err)
		}
		if names := catalogNames(&header); !names.match(&got) || got.Weapons[1].Damage != c.damage || got.Weapons[1].Magazine != 32 {
			t.Errorf("with %q, the second weapon is %+v", c.extra, got.Weapons[1])
		}
	}
}
