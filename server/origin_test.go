//go:build cgo

package server

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

func TestAnAdminSeesAndGivesTheLevelsOwnCoordinates(t *testing.T) {
	floor := level.HeightField{
		Columns: 2, Rows: 2, Corner: geom.Vec3d{X: -40, Z: -40}, ColumnStep: geom.Vec3d{X: 80}, RowStep: geom.Vec3d{Z: 80}, Heights: make([]float32, 4),
	}
	origin := geom.Vec3d{X: 692_000, Z: 5_335_000}
	l, err := level.Bake(level.Source{HeightFields: []level.HeightField{floor}, Spawns: []level.Spawn{{}}, Origin: origin})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "far.smap")
	if err := os.WriteFile(path, l.Encode(), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := Start(Config{Listen: "127.0.0.1:0", Map: path})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	conn, err := dial.Open(t.Context(), s.Addr().String(), dial.Options{Name: "ann"})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	admin := adminAdapter{s}
	// The player is put in the air again until it is seen there. The deadline only keeps a failure from hanging.
	high := origin.Add(geom.Vec3d{X: 30, Y: 50, Z: -30})
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(5 * time.Millisecond) {
		conn.Step(time.Since(began))
		for _, p := range admin.Players() {
			if (geom.Vec3d{X: p.Feet[0], Y: p.Feet[1], Z: p.Feet[2]}).Sub(high).Length() < 2 {
				return
			}
			err = admin.Teleport(p.ID, high)
		}
	}
	t.Errorf("the players are %+v, and the last teleport gave %v", admin.Players(), err)
}
