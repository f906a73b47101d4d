package maps

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

var opened sync.Map

// open builds each map once for all tests.
func open(t testing.TB, name string) *level.Level {
	t.Helper()
	if l, ok := opened.Load(name); ok {
		return l.(*level.Level)
	}
	l, err := Open(name, rules.Default())
	if err != nil {
		t.Fatal(err)
	}
	opened.Store(name, l)
	return l
}

// Change a hash only along with the code that makes or bakes the map. A difference on one platform
// alone is a fault in the arithmetic.
func TestBuiltInMapsAreTheSameEverywhere(t *testing.T) {
	want := map[string]string{"courtyard": "e828b17b036eb6b2", "valley": "ed4714cad4f41a3b"}
	for _, name := range Names() {
		l := open(t, name)
		if got := fmt.Sprintf("%.8x", sha256.Sum256(l.Encode())); got != want[name] || l.Name() != name {
			t.Errorf("%s is named %q and has the hash %s, want %s", name, l.Name(), got, want[name])
		}
	}
}

// A replay that has lost its map's file still plays on a built-in map, whichever release recorded it.
func TestTheReleasedValleyIsFoundByItsHash(t *testing.T) {
	var sum [sha256.Size]byte
	if _, err := hex.Decode(sum[:], []byte("0c651ab3c5090109a683c29d11de9d232018f6c2daaaa70e29e5433036273d1e")); err != nil {
		t.Fatal(err)
	}
	if l := Find("valley", sum); l == nil || l.TriangleCount() != 613_162 {
		t.Error("it is not found")
	}
	if Find("courtyard", sum) != nil {
		t.Error("another map is found in its place")
	}
}

func TestTheValleysGroundHasNoGapAlongItsRoad(t *testing.T) {
	l, random := open(t, "valley"), geom.Random(1)
	for range 200_000 {
		sky := geom.V(random.Between(-999, 999), 500, random.Between(-45, 45))
		if random.Below(2) == 0 { // over a cell's edge
			sky.X = float32(int(sky.X) / 4 * 4)
		}
		if !l.Blocked(sky, sky.Raised(-600)) {
			t.Fatalf("there is no ground under %v", sky)
		}
	}
}

func TestTheValleysPondHasAFordAndADeepPartAndHoldsItsWater(t *testing.T) {
	l := open(t, "valley")
	pond := l.Fixtures().Waters[0]
	depthM := func(x, z float32) float32 {
		return l.Reach(geom.V(pond.Center.X+x, pond.SurfaceY()+20, pond.Center.Z+z), down, 99) - 20
	}
	if ford, deep := depthM(0, 0), depthM(20, 0); ford < 0.3 || ford > 0.7 || deep < 2.5 || deep > 2*pond.Half.Y {
		t.Errorf("the ford is %v m deep, and the rest %v m", ford, deep)
	}
	for along := float32(-1); along <= 1; along += 1.0 / 64 {
		for _, side := range []float32{-1, 1} {
			if max(depthM(along*pond.Half.X, side*pond.Half.Z), depthM(side*pond.Half.X, along*pond.Half.Z)) > 0 {
				t.Fatalf("the water's edge is over the ground at %v of side %v", along, side)
			}
		}
	}
}

func TestBuiltInTeamsStartInTheirHalvesFacingTheEnemy(t *testing.T) {
	for _, name := range Names() {
		l := open(t, name)
		for team, spawns := range checkSpawns(t, l, l.Spawns(), 96) {
			for _, s := range spawns {
				if s.Feet.X < 0 != (team == 0) || geom.Direction(s.Yaw, 0).X*s.Feet.X >= 0 {
					t.Fatalf("%s: spawn %v is in the wrong half or faces away", name, s)
				}
			}
		}
	}
}

func TestEveryoneInTheCourtyardSeesEveryone(t *testing.T) {
	l := open(t, "courtyard")
	eyeM := rules.Default().Stand.EyeHeightM
	for i, a := range l.Spawns() {
		for _, b := range l.Spawns()[:i] {
			if l.Blocked(a.Feet.Flat().Raised(eyeM), b.Feet.Flat().Raised(eyeM)) {
				t.Fatalf("%v cannot see %v", a.Feet, b.Feet)
			}
		}
	}
}

func TestRunningForwardInTheValleyFindsAFightWithin20Seconds(t *testing.T) {
	l := open(t, "valley")
	w, eyeM := newWorld(t, l), rules.Default().Stand.EyeHeightM
	players := make([]sim.Player, sim.DefaultPlayers)
	for i, s := range l.Spawns()[:len(players)] {
		players[i] = sim.Player{Feet: s.Feet, Yaw: s.Yaw, Team: sim.Team(s.Team)}
	}
	fighting := map[int]bool{}
	for range 20 {
		for i := range players {
			p := &players[i]
			for range sim.TickRate {
				w.Move(p, sim.Input{Forward: sim.MaxAxis, Yaw: p.Yaw})
			}
			for _, q := range players {
				if q.Team != p.Team && q.Feet.Sub(p.Feet).Length() < 120 && !l.Blocked(p.Feet.Raised(eyeM), q.Feet.Raised(eyeM)) {
					fighting[i] = true
				}
			}
		}
	}
	if len(fighting) < len(players)*3/4 {
		t.Errorf("only %d of %d players saw an enemy within 120 m", len(fighting), len(players))
	}
}

func TestNoOneLeavesABuiltInMap(t *testing.T) {
	for name, m := range map[string]struct{ startM, limitM float32 }{"courtyard": {30, 40}, "valley": {870, 965}} {
		l := open(t, name)
		w := newWorld(t, l)
		for n := range 64 {
			yaw := geom.Angle(n << 10)
			out := geom.Direction(yaw, 0)
			sky := out.Scale(min(m.startM/max(out.X, -out.X, out.Z, -out.Z), m.startM*1.15)).Raised(500)
			ground, _ := l.Raycast(sky, geom.V(0, -1, 0), 1000)
			p := sim.Player{Feet: sky.Raised(1 - ground.DistanceM)}
			for tick := range 25 * sim.TickRate {
				w.Move(&p, sim.Input{Forward: sim.MaxAxis, Yaw: yaw, Buttons: sim.Sprint | sim.Jump*sim.Buttons(tick%2)})
			}
			if !p.Feet.Flat().Within(m.limitM) || p.Feet.Y < -0.1 {
				t.Errorf("%s: a player who ran and jumped outward from %v got to %v", name, sky.Flat(), p.Feet)
			}
		}
	}
}

func TestOpenGivesAFileSpawnsOnlyIfItHasNone(t *testing.T) {
	bare := floor(20).bake(t)
	marked, err := bare.WithSpawns([]level.Spawn{{}})
	if err != nil {
		t.Fatal(err)
	}
	for want, l := range map[int]*level.Level{2 * spawnsPerTeam: bare, 1: marked} {
		path := filepath.Join(t.TempDir(), "côte nord.SMAP")
		if err := os.WriteFile(path, l.Encode(), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := len(open(t, path).Spawns()); got != want {
			t.Errorf("got %d spawns, want %d", got, want)
		}
	}
}

func TestOpenSaysWhatIsWrong(t *testing.T) {
	t.Chdir(t.TempDir())
	file := floor(20).bake(t).Encode()
	for name, content := range map[string][]byte{"empty.smap": nil, "short.smap": file[:len(file)-9], "huge.smap": nil} {
		if err := os.WriteFile(name, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Truncate("huge.smap", level.MaxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"vally": "courtyard, valley", "gone.smap": "", "level.OBJ": "salient bake", ".": "not a regular file",
		"empty.smap": "not a baked map", "short.smap": "cut short", "huge.smap": "the limit is",
	} {
		_, err := Open(path, rules.Default())
		if err == nil || !strings.Contains(err.Error(), want) || strings.Count(err.Error(), path) != 1 {
			t.Errorf("%s: got %v, want the path once and %q", path, err, want)
		}
	}
}
