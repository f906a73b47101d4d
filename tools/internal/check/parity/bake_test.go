package parity

import (
	"testing"

	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/rules"
)

func TestTheLevelThatTargetsBakeGetsLinksAndSpawnPoints(t *testing.T) {
	l, err := levelToBake()
	must(t, err)
	l, report, err := maps.Complete(t.Context(), l, nil, rules.Default(), nav.Options{})
	must(t, err)
	if !report.FoundSpawns || len(l.Navigation()) == 0 || len(report.Mesh.Links()) == 0 {
		t.Errorf("a mesh of %d bytes, and the report %+v", len(l.Navigation()), report)
	}
}
