package events_test

import (
	"testing"

	"github.com/salient-net/salient/core/netcode/events"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

func TestEveryEventOfTheSimulationAndOfTheProtocolHasARow(t *testing.T) {
	for kind := sim.Shot; kind <= sim.Impact; kind++ {
		if spec := events.BySim(kind); spec.Sim != kind || spec.Audience == 0 {
			t.Errorf("the simulation's event %d has the row %+v", kind, spec)
		}
	}
	for kind, name := range schema.EnumNamesEventKind {
		if spec := events.ByWire(kind); spec.Wire != kind {
			t.Errorf("the protocol's event %s has no row", name)
		}
	}
	if events.BySim(200).Kind != 0 || events.ByWire(200).IsSent() {
		t.Error("an unknown number has a row")
	}
}

func TestNoTwoRowsShareANumberAndEachFitsTheWire(t *testing.T) {
	for _, spec := range events.All() {
		if spec.Sim != 0 && events.BySim(spec.Sim).Kind != spec.Kind || spec.IsSent() && events.ByWire(spec.Wire).Kind != spec.Kind {
			t.Errorf("kind %d shares a number with another", spec.Kind)
		}
		if spec.IsSent() && (spec.HasDamage && spec.HasRadius || spec.HasPath || spec.HasTrigger) {
			t.Errorf("kind %d has more than the wire carries", spec.Kind)
		}
	}
}
