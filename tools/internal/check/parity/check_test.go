package parity

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/recording/parity"
)

// flipOneBit moves a player by the least that a float can.
const flipOneBit = `if next.Age == 50 { x := []float32{next.Players[17].Feet.Z}; bytesOf(x)[0] ^= 1; next.Players[17].Feet.Z = x[0] }`

func TestAPlantedBitIsReportedAtItsTickEntityAndField(t *testing.T) {
	c := pinnedCheckout(t)
	trace, err := parity.Load(filepath.Join(c.Traces, "short.trace"))
	if err != nil {
		t.Fatal(err)
	}
	var bits uint32
	if err := trace.Play(c.Build, 1, func(s *parity.Step) bool {
		if s.Number == 50 {
			bits = math.Float32bits(s.Next.Players[17].Feet.Z)
		}
		return true
	}); err != nil {
		t.Fatal(err)
	}

	report, err := check(t, c, planted(t, flipOneBit), targets[2])
	if err == nil || err.Error() != "parity failed for planted" {
		t.Errorf("got %v", err)
	}
	wantText(t, report, "planted   FAILED: short.trace differs from native at tick 50 (Frame.Tick 5050):",
		fmt.Sprintf("Players[17].Feet.Z is %v (%#08x) on native, and %v (%#08x) on planted\nworkers8  the same for 120 ticks",
			math.Float32frombits(bits), bits, math.Float32frombits(bits^1), bits^1))
	if strings.Count(report, " on native") != 1 {
		t.Errorf("more than one value is blamed:\n%s", report)
	}
}

func TestAPlantedEventIsReported(t *testing.T) {
	report, _ := check(t, pinnedCheckout(t), planted(t, `if next.Age == 1 { events = append(events, Event{Kind: Shot}) }`))
	wantText(t, report, "differs from native at tick 1 ", "].Kind is nothing on native, and 1 on planted")
}

func TestATargetThatBakesAnotherMeshFails(t *testing.T) {
	// This target is given another level to bake.
	tampered := Target{"tampered", 1, func(ctx context.Context, w *workspace, name string) (command, error) {
		l, err := level.Bake(level.Source{Name: "other", Faces: []level.Face{{Triangle: geom.Triangle{B: geom.V(0, 0, 30), C: geom.V(30, 0, 0)}}}})
		must(t, err)
		must(t, w.write("other.smap", l.Encode()))
		c, err := native.install(ctx, w, name)
		c.args = append([]string{"sh", "-c", `cp other.smap bake.smap && "$0"`}, c.args...)
		return c, err
	}}
	report, _ := check(t, pinnedCheckout(t), tampered)
	wantText(t, report, "tampered  FAILED: a level gets another navigation mesh")
}

func TestATargetThatCannotRunOrDoesNothingFailsByName(t *testing.T) {
	running := func(name string, args ...string) Target {
		return Target{name, 1, func(context.Context, *workspace, string) (command, error) { return command{args: args}, nil }}
	}
	report, err := check(t, pinnedCheckout(t), running("missing", "no-such-emulator"), running("idle", "go", "version"))
	if err == nil || err.Error() != "parity failed for missing, idle" {
		t.Errorf("got %v", err)
	}
	wantText(t, report, "no-such-emulator", parity.ResultsFile)
}

func TestPinningRaisesTheVersionOnlyWhenTheHashesChange(t *testing.T) {
	c, changed := pinnedCheckout(t), planted(t, flipOneBit)
	repin(t, Repin{Project: c}, native, 7)
	repin(t, Repin{Project: c, Record: map[string]Recording{"short": skirmish(2), "new": skirmish(3)}}, native, 7)

	report := repin(t, Repin{Project: c}, changed, 8)
	wantText(t, report, "short.trace differs from its pin at tick 50; by tick 60", "Players[17]", "Players.Feet.Z", "from 7 to 8")
	repin(t, Repin{Project: c}, changed, 8)
	report, err := check(t, c)
	wantText(t, report, "pins      FAILED", "at tick 50", c.pinAdvice())
	if err == nil {
		t.Error("another simulation's pins passed")
	}

	// Recording the traces again must not hide a change to the simulation.
	repin(t, Repin{Project: c, Record: map[string]Recording{"short": skirmish(4), "new": skirmish(5)}}, native, 9)
	if report, err := check(t, c); err != nil {
		t.Errorf("%v:\n%s", err, report)
	}
	repin(t, Repin{Project: c, KeepVersion: true}, changed, 9)
}

func TestAVersionThatThePinsDoNotHaveFails(t *testing.T) {
	c := pinnedCheckout(t)
	if err := c.writeVersion(12); err != nil {
		t.Fatal(err)
	}
	report, err := check(t, c)
	wantText(t, report, "pinned at version 7, and sim.Version is 12")
	if err == nil {
		t.Error("it passed")
	}
	// A version that was raised by hand is not raised again.
	repin(t, Repin{Project: c}, planted(t, flipOneBit), 12)
}

func TestPinsThatCannotBeComparedCountAsAChange(t *testing.T) {
	c := pinnedCheckout(t)
	for i, name := range []string{"short.pin", "short.trace"} {
		if err := os.WriteFile(filepath.Join(c.Traces, name), []byte("damaged"), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := check(t, c); err == nil {
			t.Errorf("a damaged %s passed", name)
		}
		repin(t, Repin{Project: c, Record: map[string]Recording{"short": skirmish(1)}}, native, 8+i)
	}
}
