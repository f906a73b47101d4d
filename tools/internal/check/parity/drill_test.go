package parity

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/recording/parity"
	"github.com/salient-net/salient/core/recording/replay"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// missedByDrills records the drills afresh, after a change, and names the signs and the parts of the library that do
// not occur.
func missedByDrills(t *testing.T, change func(r *Recording)) []string {
	r, err := Drills()
	must(t, err)
	change(&r)
	file, err := r.Record(t.Context())
	must(t, err)
	path := filepath.Join(t.TempDir(), drillsName+traceSuffix)
	must(t, os.WriteFile(path, file, 0o600))
	cover := newCoverage()
	cover.drills = newDrillCoverage(cover.entry)
	must(t, realCheckout(t).observeTrace(t.Context(), cover, path))
	return slices.DeleteFunc(cover.unused(), func(name string) bool {
		return !strings.Contains(name, "(the drill ") && !strings.HasSuffix(name, " of the library")
	})
}

func TestTheDrillsShowEverySignWhateverTheSeed(t *testing.T) {
	for seed := range uint64(3) {
		if missed := missedByDrills(t, func(r *Recording) { r.Seed += seed }); len(missed) > 0 {
			t.Errorf("with the seed raised by %d, these did not occur:\n%s", seed, strings.Join(missed, "\n"))
		}
	}
}

func TestNoSignIsSeenWhenTheActorsDoNothing(t *testing.T) {
	missed := strings.Join(missedByDrills(t, func(r *Recording) {
		for i := range r.drills {
			r.drills[i].play = func(*stage) {}
		}
	}), "\n")
	for _, d := range drills() {
		for _, sign := range d.signs {
			if !strings.Contains(missed, sign.feature+` (the drill "`+d.name) {
				t.Errorf("the drill %q shows %s with no input", d.name, sign.feature)
			}
		}
	}
	wantText(t, missed, "the event vault.mantled of the library", "the field downed.patient of the library", "the kind flag of the library")
}

func TestAReplayOfTheDrillsVerifies(t *testing.T) {
	r, err := Drills()
	must(t, err)
	var file bytes.Buffer
	var writer *replay.Writer
	write := func(record replay.Record) { file.Write(record) }
	must(t, r.Play(t.Context(), func(s *parity.Step) {
		if writer == nil {
			match := replay.Match{Seed: r.Seed, Sources: r.Sources}
			write(replay.Signature())
			for _, record := range replay.Opening(s.World, replay.PackMap(r.Level), match, time.Unix(0, 0)) {
				write(record)
			}
			writer = replay.NewWriter(s.World, s.Before, match, write)
		}
		must(t, writer.Add(&replay.Step{Frame: s.Next, Inputs: s.Inputs, Commands: s.Commands, Events: s.Events}))
	}))
	writer.Flush()
	write(replay.End())
	reader, err := replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
	must(t, err)
	_, err = reader.Verify(realCheckout(t).Build, 0)
	must(t, err)
}
