package obj

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/label"
)

var (
	v = geom.V
	// nearly allows a millimetre, and a twentieth of a degree.
	nearly = cmp.Options{cmpopts.EquateApprox(0, 1e-3), cmp.Comparer(func(a, b geom.Angle) bool { return a-b+10 <= 20 })}
)

// object is a box as an exporter writes it.
func object(name string, b level.Block) string {
	text := "o " + name + "\n"
	right := geom.Direction(b.Yaw-geom.QuarterTurn, 0)
	back := geom.Direction(b.Yaw, 0).Neg()
	for i := range 8 {
		sign := func(bit int) float32 { return float32(i>>bit&1*2 - 1) }
		p := b.Center.AddScaled(right, sign(2)*b.Half.X).Raised(sign(1)*b.Half.Y).AddScaled(back, sign(0)*b.Half.Z)
		text += fmt.Sprintln("v", p.X, p.Y, p.Z)
	}
	return text + "f -8 -7 -5 -6\nf -4 -2 -1 -3\nf -8 -4 -3 -7\nf -6 -5 -1 -2\nf -8 -6 -2 -4\nf -7 -3 -1 -5\n"
}

func TestSceneryWithAFixturesWordInItsNameStaysScenery(t *testing.T) {
	for _, name := range []string{"door", "Door.001", "front-door", "bridge_2", "lift", "ladder_old", "trigger", "vehicle_jeep", "salient", "my_salient_door"} {
		source := parse(t, object(name, level.Block{Half: v(1, 1, 1)}))
		if len(source.Faces) != 12 || !cmp.Equal(source.Fixtures, level.Fixtures{}) {
			t.Errorf("%s: %d faces, and %+v", name, len(source.Faces), source.Fixtures)
		}
	}
}

func TestNamesGiveFixturesTheirKindAndSettings(t *testing.T) {
	// It is 4 m long from west to east.
	box := level.Block{Center: v(5, 1, -3), Half: v(2, 0.5, 1)}
	flipped := level.Block{Center: box.Center, Half: box.Half, Yaw: geom.HalfTurn}
	eastward := level.Block{Center: box.Center, Half: v(1, 0.5, 2), Yaw: 3 * geom.QuarterTurn}
	const color = label.PlainColor
	mover := func(m level.Mover) level.Fixtures {
		m.Color = color
		return level.Fixtures{Movers: []level.Mover{m}}
	}
	for name, want := range map[string]level.Fixtures{
		"salient_trigger_Flag_2.001": {Triggers: []level.Trigger{{Name: "Flag_2", Block: box}}},
		"Salient_Destructible.003":   {Destructibles: []level.Destructible{{Name: "destructible", Block: box, Color: color, Health: 300}}},
		"salient_destructible_50HP":  {Destructibles: []level.Destructible{{Name: "destructible", Block: box, Color: color, Health: 50}}},
		"salient_vehicle_jeep":       {Vehicles: []level.VehicleSpawn{{Vehicle: "jeep", Ground: v(5, 0.5, -3), Yaw: 3 * geom.QuarterTurn}}},
		"salient_vehicle_truck_flip": {Vehicles: []level.VehicleSpawn{{Vehicle: "truck", Ground: v(5, 0.5, -3), Yaw: geom.QuarterTurn}}},

		"salient_door": mover(level.Mover{Name: "door", Block: box, Hinge: v(-2, 0, 0), SwingDeg: 95, Seconds: 2.279, Usable: true}),
		"salient_door_vault_flip_-80deg_1.5s_locked.002": mover(level.Mover{
			Name: "vault", Block: flipped, Hinge: v(-2, 0, 0), SwingDeg: -80, Seconds: 1.5,
		}),
		"salient_door_x-3m": mover(level.Mover{Name: "door", Block: box, Hinge: v(-2, 0, 0), Travel: v(-3, 0, 0), Seconds: 1, Usable: true}),
		"salient_lift":      mover(level.Mover{Name: "lift", Block: box, Travel: v(0, 3, 0), Seconds: 2, Usable: true}),
		"salient_lift ferry -4.5m z6m pause2s": mover(level.Mover{
			Name: "ferry", Block: box, Travel: v(0, -4.5, 6), Seconds: 5, PauseS: 2,
		}),
		"salient_bridge_6s": mover(level.Mover{Name: "bridge", Block: eastward, Hinge: v(0, 0.5, 2), TiltDeg: 70, Seconds: 6, Usable: true}),
	} {
		source := parse(t, square+object(name, box)+"o floor\nf 1 2 3\n")
		if diff := cmp.Diff(want, source.Fixtures, nearly); diff != "" || len(source.Faces) != 3 {
			t.Errorf("%s: %d faces\n%s", name, len(source.Faces), diff)
		}
	}
}

func TestAGroupIsAFixtureWithTheColourOfItsMaterial(t *testing.T) {
	group := strings.Replace(object("", level.Block{Half: v(1, 1, 1)}), "f ", "g house salient_lift\nusemtl steel\nf ", 1)
	source := parse(t, square+group+"g floor\nf 1 2 3\n")
	steel := parse(t, "usemtl steel\n"+square).Surfaces[0].Color
	if movers := source.Fixtures.Movers; len(movers) != 1 || movers[0].Color != steel || len(source.Faces) != 3 {
		t.Errorf("%d faces, and %+v", len(source.Faces), movers)
	}
}

func TestABlockIsFittedAtAnyYaw(t *testing.T) {
	r := geom.Random(1)
	for range 300 {
		// Its long axis points anywhere from north-east, through east and south, to south-west.
		want := level.Block{
			Center: v(r.Between(-500, 500), r.Between(-50, 50), r.Between(-500, 500)),
			Half:   v(r.Between(1, 3), r.Between(0.1, 2), r.Between(0.04, 0.9)), Yaw: geom.Degrees(r.Between(-134, 44)),
		}
		written := want
		written.Yaw += geom.HalfTurn * geom.Angle(r.Below(2))
		if diff := cmp.Diff(want, parse(t, square+object("salient_trigger", written)).Fixtures.Triggers[0].Block, nearly); diff != "" {
			t.Fatal(diff)
		}
	}
}

func TestALadderFindsItsWallAndTheFloorAbove(t *testing.T) {
	for _, degrees := range []float32{0, 33, 90, 180, 250} {
		inward := geom.Degrees(degrees)
		tower := object("tower", level.Block{Center: geom.Direction(inward, 0).Scale(2).Raised(2), Half: v(2, 2, 2), Yaw: inward})
		for name, c := range map[string]struct{ outM, halfDepthM, topM float32 }{
			"a sheet on the wall": {0, 0, 4}, "half sunk": {0, 0.1, 4}, "standing off, with rails": {0.2, 0.03, 5}, "short": {0.05, 0.05, 3.7},
		} {
			marker := level.Block{Center: geom.Direction(inward, 0).Scale(-c.outM).Raised(c.topM / 2), Half: v(0.4, c.topM/2, c.halfDepthM), Yaw: inward}
			got := parse(t, tower+object("salient_ladder", marker)).Fixtures.Ladders
			if diff := cmp.Diff([]level.Ladder{{Yaw: inward, HeightM: 4, WidthM: 0.8}}, got, nearly); diff != "" {
				t.Errorf("%s at %g°: %s", name, degrees, diff)
			}
		}
	}
}

func TestABadFixtureIsNamedWithItsLine(t *testing.T) {
	named := func(name string) string { return object(name, level.Block{Center: v(9, 2, 9), Half: v(1, 2, 0.1)}) }
	for _, c := range []struct {
		text  string
		line  int
		cause string
	}{
		{named("salient_"), 6, "must come ladder"},
		{named("salient_dor"), 6, `"salient_dor": after salient_ must come`},
		{named("salient_lift_400cm"), 6, `"400cm" is no setting of a lift, which has [Nm xNm`},
		{named("salient_trigger_flip"), 6, "no setting of a trigger"},
		{named("salient_lift_1,5m"), 6, "comma"},
		{named("salient_lift_1.2.3m"), 6, "not a number"},
		{named("salient_lift_1m_2m"), 6, "Nm twice"},
		{named("salient_lift_40m_1s"), 6, "the limit is 12 m/s"},
		{named("salient_lift_" + strings.Repeat("9", 50) + "m"), 6, "+Inf"},
		{named("salient_door_270deg"), 6, "from -180 to 180"},
		{named("salient_door_0s"), 6, "from 0.1 to 120"},
		{named("salient_destructible_70000hp"), 6, "from 1 to 65535"},
		{named("salient_destructible_1.5hp"), 6, "whole number"},
		{named("salient_vehicle"), 6, "names no vehicle"},
		{named("salient_ladder"), 6, "leads to no floor"},
		{"o salient_door\no floor\n", 6, "no vertices"},
		{"g salient_door\nf 1 2 3\n", 6, "half size"},
		{strings.Repeat("o salient_vehicle_jeep\nv 0 0 0\n", 257), 6 + 2*256, "more than 256 vehicles"},
		{strings.Repeat("o salient_door\n", 7000), 6 + 6912, "more than 6912 fixtures"},
	} {
		_, err := read(strings.NewReader(square+c.text), "a.obj", 1, unmoved, quiet)
		if err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("a.obj:%d: ", c.line)) || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.40q: got %v, want line %d and %q", c.text, err, c.line, c.cause)
		}
	}
}

func TestWaterIsItsBoxOrReachesFromItsSheetToTheBed(t *testing.T) {
	const bed = "v -9 -3 -9\nv -9 -3 9\nv 9 -1 9\nv 9 -1 -9\nf 1 2 3 4\n"
	sheet := level.Block{Center: v(0, 2, 0), Half: v(9, 0, 4)}
	for _, c := range []struct {
		name   string
		block  level.Block
		depthM float32
	}{
		{"salient_water_lake", level.Block{Center: v(0, 1, 0), Half: v(9, 1, 4)}, 2},
		{"salient_water_lake", sheet, 5.1},
		{"Salient_Water_lake_1.5m.001", sheet, 1.5},
		{"salient_water_lake", level.Block{Center: v(90, 2, 0), Half: sheet.Half}, 10},
	} {
		source := parse(t, bed+object(c.name, c.block))
		w := source.Fixtures.Waters[0]
		if off := 2*w.Half.Y - c.depthM; len(source.Faces) != 2 || w.Name != "lake" || w.Half.X != 9 || max(off, -off, w.SurfaceY()-2, 2-w.SurfaceY()) > 0.02 {
			t.Errorf("%+v gives %+v", c, w)
		}
	}
}
