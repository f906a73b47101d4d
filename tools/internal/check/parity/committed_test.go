package parity

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/salient-net/salient/core/recording/parity"
	"github.com/salient-net/salient/core/sim"
)

func TestTheCommittedTracesMatchTheirPins(t *testing.T) {
	c := realCheckout(t)
	traces, err := c.tracePaths()
	if err != nil {
		t.Fatal(err)
	}
	results := make([]parity.Result, len(traces))
	for i, trace := range traces {
		results[i], err = (parity.Job{Trace: filepath.Base(trace), Workers: 1, Mark: true}).Run(c.Traces, c.Build)
		if err != nil {
			t.Fatalf("%v\nrun %s", err, c.recordAdvice())
		}
	}
	if err := c.compareWithPins(traces, results); err != nil {
		t.Error(err)
	}
	if version, err := c.readVersion(); version != sim.Version {
		t.Errorf("read the version %d, and sim.Version is %d: %v", version, sim.Version, err)
	}
}

func TestTheCommittedTracesUseEverything(t *testing.T) {
	if err := realCheckout(t).CheckCoverage(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestEachBuiltInMapHasATraceAndOneWraps(t *testing.T) {
	wraps := false
	committed, err := realCheckout(t).Committed()
	if err != nil {
		t.Fatal(err)
	}
	for name := range committed {
		trace, err := parity.Load(filepath.Join(realCheckout(t).Traces, name+traceSuffix))
		if err != nil {
			t.Fatalf("%v\nrun %s", err, realCheckout(t).recordAdvice())
		}
		wraps = wraps || trace.FirstTick().Add(trace.Ticks()) < trace.FirstTick()
	}
	if !wraps {
		t.Error("no trace crosses the wrap of the tick")
	}
}

func TestWhatNoTraceUsesIsNamed(t *testing.T) {
	c, opening := realCheckout(t), skirmish(1)
	c.Traces = t.TempDir()
	opening.Ticks = 1
	file, err := opening.Record(t.Context())
	if err == nil {
		err = os.WriteFile(filepath.Join(c.Traces, "opening"+traceSuffix), file, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	if err = c.CheckCoverage(t.Context()); err == nil {
		t.Fatal("one tick used everything")
	}
	wantText(t, err.Error(), "sim.Killed", "sim.Teleport", "sim.Reload", "sim.Projectile", "sim.Lying",
		"the field ladder.number", "Entities.Throttle", "Inputs.Forward", "Commands.Open", "Events.Damage")
}
