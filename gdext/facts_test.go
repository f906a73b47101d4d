package gdext

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/link"
	"github.com/salient-net/salient/gdext/internal/playback"
	"github.com/salient-net/salient/server"
	"github.com/salient-net/salient/server/mode"
)

// provingGround returns the file of a map that is far from its scene's origin. It has a stone floor, a wooden wall, a
// pool, a grassy hill, a tank, a machine-gun nest, a pickup and a jump pad. testdata/facts.gd knows where each is.
func provingGround(t testing.TB) string {
	t.Helper()
	const samples = 129
	hill := level.HeightField{
		Columns: samples, Rows: samples, Corner: geom.Vec3d{X: -170, Z: -150}, ColumnStep: geom.Vec3d{X: 1}, RowStep: geom.Vec3d{Z: 1},
		Surfaces: []uint8{2},
	}
	for i := range samples * samples {
		hill.Heights = append(hill.Heights, float32(20*math.Sin(float64(i%samples)*math.Pi/128)*math.Sin(float64(i/samples)*math.Pi/128)))
	}
	return mapFile(t, level.Source{
		Name:         "proving_ground",
		Origin:       geom.Vec3d{X: 8192, Z: -8192},
		Surfaces:     []level.Surface{{Name: "Paving", Color: 0x8a8578}, {Name: "OldPlanks", Color: 0x8b5a2b}, {Name: "Grass", Color: 0x5a7d3a}},
		Faces:        []level.Face{{Triangle: geom.Triangle{A: geom.V(-20, 0, -20), B: geom.V(20, 0, -20), C: geom.V(0, 12, -20)}, Surface: 1}},
		HeightFields: []level.HeightField{hill},
		Spawns:       []level.Spawn{{Feet: geom.V(0, 0.05, 0), Team: 1}, {Feet: geom.V(5, 0.05, -10), Team: 2}},
		Fixtures: level.Fixtures{
			Waters: []level.Water{{Name: "pool", Block: level.Block{Center: geom.V(30, 1, 0), Half: geom.V(5, 1, 5)}, Color: 0x2f6f9f}},
			Triggers: []level.Trigger{
				{Name: "JumpPad", Block: level.Block{Center: geom.V(45, 0, 20), Half: geom.V(1, 1, 1)}},
				{
					Name: "Pickup", Block: level.Block{Center: geom.V(45, 0.5, 10), Half: geom.V(1, 1, 1)},
					Values: []level.Value{{Name: "kind", Number: 2}, {Name: "weapon", Kind: level.TextValue, Text: "knife"}},
				},
			},
			Vehicles: []level.VehicleSpawn{
				{Vehicle: "tank", Ground: geom.V(-12, 0, 0)}, {Vehicle: "machine_gun_nest", Ground: geom.V(-20, 0, 0)},
			},
		},
	})
}

// obliging is a mode that moves and arms each player as they ask.
func obliging(t testing.TB) mode.Kind {
	return scripted(func(m *mode.Match) {
		for _, message := range m.Messages {
			var err error
			if message.Name == "go" {
				var feet geom.Vec3
				_, err = fmt.Sscan(string(message.Data), &feet.X, &feet.Y, &feet.Z)
				m.Teleport(message.From, feet, 0)
			} else {
				err = m.GiveWeapon(message.From, 0, string(message.Data))
			}
			if err != nil {
				t.Error(err)
			}
		}
	})
}

func TestAScriptGetsTheFactsForItsEffectsAndAReplayHasThemToo(t *testing.T) {
	quick := rules.Default()
	quick.Projectiles[rules.Index(quick.Projectiles, "smoke_grenade")].FuseS = 0.3
	quick.Weapons[rules.Index(quick.Weapons, "sniper_rifle")].MuzzleSpeedMps = 100
	for i := range quick.Weapons {
		quick.Weapons[i].DrawS = 0
		quick.Weapons[i].ReloadS = 0.6
	}
	record := filepath.Join(t.TempDir(), "facts.srep")
	s := serve(t, server.Config{Map: provingGround(t), Rules: &quick, Mode: obliging(t), Record: record, Library: []string{"pickup"}})
	run := play(t, emptyProject(t), "facts.gd", s.Addr())
	run.Await("done")
	run.Finish(`NetClient: OldPlayer still reads input`, `NetClient: OldPlayer/Camera is a camera of the old player`, `get_rule: .* has no key "damag"`)
	s.Close()

	file := readText(t, record)
	recorded, err := replay.Open(strings.NewReader(file), int64(len(file)))
	must(t, err)
	_, err = recorded.Verify(recording.BuildOf(nil), 0)
	must(t, err)
	seen := replayFacts(t, record)
	for _, fact := range []string{
		"lean", "swimming", "enclosed", "turned turret", "smoke", "impact on wood", "impact on a player", "pellets", "stopped in flight",
	} {
		if !seen[fact] {
			t.Errorf("the replay shows no %s", fact)
		}
	}
}

// replayFacts plays a replay to its end, and returns what it showed.
func replayFacts(t *testing.T, path string) map[string]bool {
	t.Helper()
	p := playback.Open(path, "")
	defer p.Close()
	seen, flying := map[string]bool{}, map[uint32]bool{}
	for deadline := time.Now().Add(time.Minute); !p.Status().Finished; p.Play(0.05) {
		f := p.Poll()
		if f.Err != nil || time.Now().After(deadline) {
			t.Fatalf("the replay stopped at %+v: %v", p.Status(), f.Err)
		}
		noteFacts(f, flying, func(fact string, holds bool) { seen[fact] = seen[fact] || holds })
	}
	return seen
}

func noteFacts(f *link.Frame, flying map[uint32]bool, note func(fact string, holds bool)) {
	for i := range f.Others {
		note("lean", f.Others[i].Lean == sim.MaxLean)
		note("swimming", f.Others[i].State.Swimming)
		note("enclosed", f.Others[i].Enclosed)
	}
	for i := range f.Entities {
		yaw, _ := f.Entities[i].TurretAim(0)
		cloud, _ := f.World.Cloud(&f.Entities[i])
		note("turned turret", f.Entities[i].Kind == sim.Vehicle && yaw.Radians() > 0.3)
		note("smoke", cloud.RadiusM > 3 && cloud.Density == 1)
	}
	count := map[client.EventKind]int{}
	for i := range f.Events {
		e := &f.Events[i]
		count[e.Kind]++
		flying[e.Bullet] = flying[e.Bullet] || e.Seconds > 0
		note("impact on wood", e.Kind == client.Impact && surfaceName(f, e.Surface) == "wood" && e.Normal.Z > 0.99)
		note("impact on a player", e.Kind == client.Impact && e.Target != 0 && e.Target.IsPlayer())
		note("stopped in flight", e.Kind == client.Impact && flying[e.Bullet])
	}
	note("pellets", count[client.Shot] == 1 && count[client.Tracer] > 4)
}
