package cli

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/progress"
)

// collectedYard is a square floor with one spawn point, as the addon collects it.
func collectedYard(sideM, spawnX float32) []byte {
	content := fmt.Appendf(nil, `salient collection 1
{"shapes":[{"kind":"box","numbers":[48,60]}],"surfaces":[{}],"parts":[{"path":"Floor","places":[0,48]}],`+
		`"markers":[{"path":"Start","kind":"spawn","at":{"x":%g,"y":0.5}}]}`+"\n", spawnX)
	content, _ = binary.Append(content, binary.LittleEndian, []float32{1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, sideM, 1, sideM})
	return content
}

// newSceneMap returns one in a new folder, and a count of its bakes.
func newSceneMap(t *testing.T) (*sceneMap, *int) {
	folder, bakes := t.TempDir(), new(0)
	meter := progress.Forward(func(string) {})
	t.Cleanup(meter.Close)
	return &sceneMap{path: filepath.Join(folder, "yard.smap"), folder: folder, meter: meter, onBake: func() { *bakes++ }}, bakes
}

func refreshed(t *testing.T, m *sceneMap, collected []byte) []byte {
	t.Helper()
	if _, err := m.refresh(t.Context(), collected); err != nil {
		t.Fatal(err)
	}
	file, err := os.ReadFile(m.path)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestASceneIsBakedAgainOnlyIfItOrItsMapHasChanged(t *testing.T) {
	m, bakes := newSceneMap(t)
	first := refreshed(t, m, collectedYard(10, 0))
	refreshed(t, m, collectedYard(10, 0))
	if *bakes != 1 {
		t.Errorf("%d bakes of one scene", *bakes)
	}
	if err := os.WriteFile(m.path, first[:len(first)/2], 0o600); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(refreshed(t, m, collectedYard(10, 0)), first) {
		t.Error("a damaged map was kept")
	}
}

func TestAKeptMeshGivesTheSameMapAsAFullBake(t *testing.T) {
	m, _ := newSceneMap(t)
	refreshed(t, m, collectedYard(10, 0))
	for _, change := range []struct {
		collected []byte
		keepsMesh bool
	}{{collectedYard(10, 2), true}, {collectedYard(12, 2), false}} {
		old, _ := os.ReadFile(m.path)
		blank, _ := newSceneMap(t)
		full := refreshed(t, blank, change.collected)
		if !bytes.Equal(refreshed(t, m, change.collected), full) || bytes.Equal(full, old) {
			t.Error("the map differs from a full bake's, or has not changed")
		}
		l, err := level.Decode(full)
		if err != nil {
			t.Fatal(err)
		}
		if _, isSame := storedMesh(l, old); isSame != change.keepsMesh {
			t.Errorf("the mesh is kept: %t", isSame)
		}
	}
}

func TestACheckOrACancelledBakeLeavesTheMap(t *testing.T) {
	m, _ := newSceneMap(t)
	before := refreshed(t, m, collectedYard(10, 0))
	ctx, cancel := context.WithCancel(t.Context())
	m.onBake = cancel
	if _, err := m.refresh(ctx, collectedYard(12, 0)); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	m.checkOnly = true
	for _, changed := range [][]byte{collectedYard(12, 0), collectedYard(10, 2)} {
		if report, err := m.refresh(t.Context(), changed); !errors.Is(err, errStale) || report.Summary == "" {
			t.Error(report, err)
		}
	}
	if !bytes.Equal(refreshed(t, m, collectedYard(10, 0)), before) {
		t.Error("the map has changed")
	}
}
