//go:build cgo

package chaos

import (
	"fmt"
	"sync"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

const (
	halfYardM = 22
	// pens is how many closed cells stand far from the yard and from each other, one for each slot that
	// the server's bots can have.
	pens = 16
)

// yards are small enough for a handful of bots to meet all the time. They differ in their fixtures, so that
// an entity of one makes no sense in the next, and in the size of their download: from one fragment's
// worth to more than a window.
var yards = sync.OnceValue(func() (all []*level.Level) {
	for i, litter := range []int{0, 800, 4000} {
		l, err := level.Bake(yard(i, litter))
		if err != nil {
			panic(err)
		}
		all = append(all, l)
	}
	return all
})

func pen(slot int) geom.Vec3 { return geom.V(float32(slot%pens)*100-800, 0, 600) }

func yard(variant, litter int) level.Source {
	s := level.Source{Name: fmt.Sprint("yard ", variant)}
	d := newDice(uint64(variant))
	addBox(&s, geom.V(-halfYardM, 0, -halfYardM), geom.V(halfYardM, 30, halfYardM))
	addBox(&s, geom.V(-12, -1, -0.5), geom.V(-2, 3, 0.5))
	addBox(&s, geom.V(8, -1, 4), geom.V(12, 3, 8))
	for slot := range pens {
		addBox(&s, pen(slot).Sub(geom.V(2, 0, 2)), pen(slot).Add(geom.V(2, 4, 2)))
	}
	for range litter {
		corner := func() geom.Vec3 { return geom.V(d.signed(1), d.signed(1), d.signed(1)) }
		at := geom.V(d.signed(100), 5, d.signed(100)-500)
		s.Faces = append(s.Faces, level.Face{Triangle: geom.Triangle{A: at.Add(corner()), B: at.Add(corner()), C: at.Add(corner())}})
	}

	f := &s.Fixtures
	block := func(x, z float32, half geom.Vec3) level.Block {
		return level.Block{Center: geom.V(x, half.Y, z), Half: half}
	}
	f.Ladders = []level.Ladder{{Foot: geom.V(10, 0, 8), HeightM: 3, WidthM: 1}}
	f.Triggers = []level.Trigger{{Name: "north", Block: block(0, -12, geom.V(15, 2, 8))}}
	f.Movers = []level.Mover{
		{Name: "door", Block: block(-1, 0, geom.V(0.9, 1.2, 0.05)), Hinge: geom.V(-0.9, 0, 0), SwingDeg: 95, Seconds: 0.8, Usable: true},
		{Name: "lift", Block: block(6.5, 6, geom.V(1.2, 0.1, 1.2)), Travel: geom.V(0, 2.8, 0), Seconds: 2, PauseS: 1},
	}[:2-variant%2]
	for i := range 2 + variant {
		f.Destructibles = append(f.Destructibles, level.Destructible{Name: "wall", Block: block(float32(6*i-9), -5, geom.V(1.5, 0.6, 0.2)), Health: 120})
	}
	for i := range 3 {
		f.Sectors = append(f.Sectors, level.Sector{Name: fmt.Sprint("sector ", i), Order: uint8(i), Block: block(3, float32(9-9*i), geom.V(4, 2, 3))})
	}
	for i, side := range []float32{1, -1} {
		facing := geom.Angle(i) * geom.HalfTurn
		f.Vehicles = append(f.Vehicles, level.VehicleSpawn{Vehicle: []string{"jeep", "truck"}[i*variant%2], Ground: geom.V(-4*side, 0, 14*side), Yaw: facing})
		for place := range 5 {
			s.Spawns = append(s.Spawns, level.Spawn{Team: uint8(i + 1), Feet: geom.V(float32(4*place-8), 0.1, 19*side), Yaw: facing})
		}
	}
	return s
}

func addBox(s *level.Source, low, high geom.Vec3) {
	corner := func(bits int) geom.Vec3 {
		ends := [2]geom.Vec3{low, high}
		return geom.V(ends[bits&1].X, ends[bits>>1&1].Y, ends[bits>>2].Z)
	}
	for _, side := range [6][4]int{{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}} {
		a := corner(side[0])
		b := corner(side[1])
		c := corner(side[2])
		d := corner(side[3])
		s.Faces = append(s.Faces, level.Face{Triangle: geom.Triangle{A: a, B: b, C: c}}, level.Face{Triangle: geom.Triangle{A: a, B: c, C: d}})
	}
}
