package sim_test

import (
	"math"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// An obstruction is what stands between a shooter at the origin and a target 20 m down -Z.
type obstruction struct {
	scene.Scene
	surfaces []level.Surface
	fields   []level.HeightField
}

// of gives a material to the faces that build adds.
func (b *obstruction) of(material string, build func()) {
	first := len(b.Faces)
	build()
	for i := range b.Faces[first:] {
		b.Faces[first+i].Surface = uint8(len(b.surfaces))
	}
	b.surfaces = append(b.surfaces, level.Surface{Name: material})
}

// slab adds a closed wall from one distance to another. No two have the same outline.
func (b *obstruction) slab(material string, fromM, toM float32) {
	half := 5 + float32(len(b.surfaces))
	b.of(material, func() { b.Box(v(-half, -1, -toM), v(half, half, -fromM)) })
}

func (b *obstruction) sheet(material string, atM float32) {
	b.of(material, func() { b.Wall(v(-5, 0, -atM), v(5, 0, -atM), 5) })
}

func (b *obstruction) block(name string, fromM, toM float32) {
	b.Fixtures.Destructibles = append(b.Fixtures.Destructibles, level.Destructible{Name: name, Health: 999, Block: b.Block(v(-4, 0, -toM), v(4, 3, -fromM))})
}

// shoot fires at the target's torso, and returns the events until the bullet has ended.
func (b *obstruction) shoot(t *testing.T, r rules.Rules) []sim.Event {
	b.of("floor", func() { b.Floor(64, 32) })
	l, err := level.Bake(level.Source{Faces: b.Faces, Surfaces: b.surfaces, Fixtures: b.Fixtures, HeightFields: b.fields})
	if err != nil {
		t.Fatal(err)
	}
	g := &match{world: newWorld(t, l, r, 1)}
	g.Reset(g.world.NewFrame(0))
	g.add(0, sim.TeamA, b.World(v(0, 0, 0)))
	g.add(1, sim.TeamB, b.World(v(0, 0, -20)))
	g.inputs[1].Yaw = b.Yaw
	g.run(3)
	return append(g.pull(b.World(v(0, 1.1, -20))), g.run(sim.TickRate)...)
}

// piercing has a rifle that does 100 damage, and passes 0.4 m of wood.
func piercing(speedMps float32) rules.Rules {
	r := rules.Default()
	r.Body.Health = 255
	w := &r.Weapons[0]
	w.Damage = 100
	w.StructureDamage = 10
	w.SpreadDeg = 0
	w.PenetrationM = 0.4
	w.MuzzleSpeedMps = speedMps
	w.DropMps2 = 0
	return r
}

func TestABulletLosesDamageBySurfaceAndThicknessAndStopsWhereThatIsUnclear(t *testing.T) {
	for name, c := range map[string]struct {
		build  func(b *obstruction)
		damage int
	}{
		"air":                   {func(*obstruction) {}, 100},
		"a plank":               {func(b *obstruction) { b.slab("wood", 10, 10.1) }, 75},
		"a beam":                {func(b *obstruction) { b.slab("wood", 9.9, 10.2) }, 25},
		"a trunk":               {func(b *obstruction) { b.slab("wood", 10, 10.41) }, 0},
		"a thin stone":          {func(b *obstruction) { b.slab("stone", 10, 10.02) }, 40},
		"a stone wall":          {func(b *obstruction) { b.slab("stone", 10, 10.04) }, 0},
		"a pane with no back":   {func(b *obstruction) { b.sheet("glass", 10) }, 96},
		"a board with no back":  {func(b *obstruction) { b.sheet("wood", 10) }, 0},
		"a wooden destructible": {func(b *obstruction) { b.block("crate", 10, 10.2) }, 50},
		"a metal destructible":  {func(b *obstruction) { b.block("steel", 10, 10.02) }, 0},
		"two planks": {func(b *obstruction) {
			b.slab("wood", 5, 5.1)
			b.slab("wood", 15, 15.1)
		}, 50},
		"two planks that touch": {func(b *obstruction) {
			b.slab("wood", 10, 10.1)
			b.slab("wood", 10.1, 10.2)
		}, 50},
		"planks that overlap": {func(b *obstruction) {
			b.slab("wood", 10, 10.15)
			b.slab("wood", 10.05, 10.2)
		}, 50},
		"two boards, one way": {func(b *obstruction) {
			b.sheet("wood", 10)
			b.sheet("wood", 10.1)
		}, 0},
		"a plank, then a crate": {func(b *obstruction) {
			b.slab("wood", 5, 5.1)
			b.block("crate", 10, 10.1)
		}, 50},
		"a sheet within a crate": {func(b *obstruction) {
			b.block("crate", 10, 10.2)
			b.sheet("steel", 10.1)
		}, 0},
		"steel within a plank": {func(b *obstruction) {
			b.slab("wood", 10, 10.2)
			b.block("steel", 10.1, 10.15)
		}, 0},
		"stone clad in wood": {func(b *obstruction) {
			b.slab("wood", 9.98, 10)
			b.slab("wood", 11, 11.02)
			b.slab("stone", 10, 11)
		}, 0},
		"a mound of terrain": {func(b *obstruction) {
			corner := b.World(v(-1, 0, -10.02)).Wide().Flat()
			b.fields = []level.HeightField{{
				Columns: 2, Rows: 3, Corner: corner, Heights: []float32{0, 0, 1.4, 1.4, 0, 0},
				ColumnStep: b.World(v(1, 0, -10.02)).Wide().Flat().Sub(corner), RowStep: b.World(v(-1, 0, -9.52)).Wide().Flat().Sub(corner),
			}}
			b.surfaces = append(b.surfaces, level.Surface{Name: "foliage"})
		}, 0},
	} {
		// At 30 m/s a wall takes up much of a tick's flight, and at 600 m/s a tick ends at its face.
		for _, speedMps := range []float32{0, 30, 600} {
			for _, place := range []scene.Scene{{}, {Origin: v(3000, 0, -2500), Yaw: geom.Degrees(37)}} {
				b := obstruction{Scene: place}
				c.build(&b)
				if _, damage := hitsOn(b.shoot(t, piercing(speedMps)), id(1)); math.Abs(float64(damage-c.damage)) > 2 || c.damage == 0 && damage != 0 {
					t.Errorf("through %s at %v m/s, near %v: %d damage, want %d", name, speedMps, place.Origin, damage, c.damage)
				}
			}
		}
	}
}

func TestAPassHasAnEntryAndAnExitAndHarmsWhatItGoesThrough(t *testing.T) {
	var b obstruction
	b.slab("plaster", 5, 5.05)
	b.block("crate", 10, 10.1)
	r := piercing(0)
	events := b.shoot(t, r)
	type fact struct {
		passage sim.Passage
		surface string
		z       float32
		normalZ float32
	}
	var got []fact
	for _, e := range events {
		if e.Kind == sim.Impact {
			got = append(got, fact{e.Passage, r.Surfaces[e.Surface].Name, geom.Centimetres.Snap(e.From).Z, e.Direction.Z})
		}
	}
	want := []fact{{sim.Entered, "plaster", -5, 1}, {sim.Exited, "plaster", -5.05, -1}, {sim.Entered, "wood", -10, 1}, {sim.Exited, "wood", -10.1, -1}}
	if crate := first(events, sim.Hit); !slices.Equal(got, want) || crate.Target.IsPlayer() || crate.Damage != 7 {
		t.Errorf("got %+v, and first %+v", got, crate)
	}
}

func TestBulletsPassSandbagsByTheirSurfaceAndNoVehicle(t *testing.T) {
	for kind, want := range map[sim.EntityKind]int{sim.Buildable: 1, sim.Vehicle: 0} {
		g := duel(t, nil, rifle(func(w *rules.Weapon) { w.PenetrationM = 4 }), func(r *rules.Rules) {
			r.Surfaces[rules.Index(r.Surfaces, "metal")].Resistance = 0.01
		})
		g.commands = append(g.commands, sim.Command{Kind: sim.Place, What: kind, Feet: v(0, 0, -17)})
		g.run(60)
		events := g.pull(v(0.11, 0.6, -20))
		onCover, _ := hitsOn(events, g.entities(kind)[0].ID)
		if hits, _ := hitsOn(events, id(1)); hits != want || onCover != 1 {
			t.Errorf("through kind %d: %+v", kind, events)
		}
	}
}

func TestAFileOfVersion1HasNoneOfTheNewBallistics(t *testing.T) {
	r, err := rules.Parse("", []byte("[weapons.shotgun]\n[projectiles.mortar]"))
	if err != nil {
		t.Fatal(err)
	}
	for _, w := range r.Weapons {
		if w.PenetrationM != 0 || w.MuzzleSpeedMps != 0 || w.Pellets != 1 || w.BurstRounds != 1 || w.KnockbackMps != 0 || w.Melee || w.EndlessAmmo {
			t.Errorf("%+v", w)
		}
	}
	for _, p := range r.Projectiles {
		if p.KnockbackMps != 0 || p.InheritFactor != 1 || p.SelfDamageFactor != 1 {
			t.Errorf("%+v", p)
		}
	}
}
