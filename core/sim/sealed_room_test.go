package sim_test

import (
	"fmt"
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
)

// widestGapM is narrower than a player, who is 0.7 m wide and 0.9 m high when prone.
const widestGapM = 0.66

// A sealedRoom is a random room that no body can enter, in a yard. Its measures are in the scene's coordinates.
type sealedRoom struct {
	scene.Scene
	random       *geom.Random
	inner, outer geom.Box
	// hasOpening is set once a side has a gap that a bullet can pass.
	hasOpening bool
	// The first doors of the map's movers are part of the room.
	doors int
	// sides describes each, for a failure's message.
	sides []string
	// materials lists what the sides are made of.
	materials []string
}

// along returns one coordinate of a point.
func along(p *geom.Vec3, axis int) *float32 { return [...]*float32{&p.X, &p.Y, &p.Z}[axis] }

// slice returns the part of a box between two coordinates.
func slice(box geom.Box, axis int, from, to float32) geom.Box {
	*along(&box.Min, axis), *along(&box.Max, axis) = from, to
	return box
}

func newSealedRoom(random *geom.Random) *sealedRoom {
	r := &sealedRoom{random: random}
	if random.Below(3) > 0 {
		r.Origin, r.Yaw = v(random.Between(-1000, 1000), random.Between(-50, 200), random.Between(-1000, 1000)), random.Angle()
	}
	low := v(r.thickness(), r.thickness(), r.thickness())
	high := v(r.thickness(), r.thickness(), r.thickness())
	half := v(random.Between(1, 4), 0, random.Between(2.2, 4))
	heightM := random.Between(1.85, 3)
	floorY := float32(0)
	switch random.Below(6) {
	case 0, 1: // on stilts, to walk or drive under
		floorY = random.Between(1, 2.4) + low.Y
	case 2: // a cellar, to walk or drive over
		floorY = -heightM - high.Y
	}
	r.inner = geom.Box{Min: half.Neg().Raised(floorY), Max: half.Raised(floorY + heightM)}
	r.outer = geom.Box{Min: r.inner.Min.Sub(low), Max: r.inner.Max.Add(high)}

	gaps := random.Below(2) == 0
	r.Box(v(r.outer.Min.X, r.outer.Min.Y, r.outer.Min.Z), v(r.outer.Max.X, floorY, r.outer.Max.Z))
	r.addSide(slice(r.outer, 1, r.inner.Max.Y, r.outer.Max.Y), 1, gaps)
	for _, axis := range []int{0, 2} {
		r.addSide(slice(r.outer, axis, *along(&r.outer.Min, axis), *along(&r.inner.Min, axis)), axis, gaps)
		r.addSide(slice(r.outer, axis, *along(&r.inner.Max, axis), *along(&r.outer.Max, axis)), axis, gaps)
	}
	r.addYard()
	return r
}

// thickness is from 1 cm to 1 m, and most often thin.
func (r *sealedRoom) thickness() float32 {
	return max(0.01*float32(math.Pow(100, float64(r.random.Between(-0.25, 1)))), 0.01)
}

// addSide fills a box, which is thin along an axis, with a random material.
func (r *sealedRoom) addSide(side geom.Box, thin int, gaps bool) {
	materials := []string{"wall", "wall", "door", "destructible"}
	if gaps {
		materials = append(materials, "fence", "fence", "slit", "slit")
	}
	material := materials[r.random.Below(len(materials))]
	if material == "wall" && thin == 1 {
		material = "slab"
	}
	axis := (thin + 1 + r.random.Below(2)) % 3
	from := *along(&r.inner.Min, axis)
	to := *along(&r.inner.Max, axis)
	solid := func(from, to float32) {
		part := slice(side, axis, from, to)
		r.Box(part.Min, part.Max)
	}
	start := *along(&side.Min, axis)
	end := *along(&side.Max, axis)
	switch material {
	case "fence":
		gapM := r.random.Between(0.05, widestGapM)
		barM := r.random.Between(0.01, 0.1)
		for at := from + gapM; at+barM < to; at += gapM + barM {
			solid(at, at+barM)
		}
		solid(start, from)
		solid(to-barM, end)
		r.hasOpening = true
	case "slit":
		at := r.random.Between(from, to-widestGapM)
		solid(start, at)
		solid(at+r.random.Between(0.02, widestGapM), end)
		r.hasOpening = true
	case "door", "destructible":
		// It reaches a little into its frame, so that rounding leaves no crack.
		const overlapM = 0.005
		from, to = r.random.Between(from, (from+to)/2-0.5), r.random.Between((from+to)/2+0.5, to)
		solid(start, from)
		solid(to, end)
		r.addPanel(material, slice(side, axis, from-overlapM, to+overlapM))
	default:
		solid(start, end)
	}
	r.materials = append(r.materials, material)
	r.sides = append(r.sides, fmt.Sprintf("%s from %v to %v", material, side.Min, side.Max))
}

// addPanel adds a door that is usually locked, or a destructible that is usually too strong to destroy.
func (r *sealedRoom) addPanel(material string, box geom.Box) {
	block := r.Block(box.Min, box.Max)
	yields := r.random.Below(8) == 0
	if material == "door" {
		r.Fixtures.Movers = append(r.Fixtures.Movers, level.Mover{Block: block, Travel: v(0, 4, 0), Seconds: 2, Usable: yields})
		r.doors++
		return
	}
	health := uint16(math.MaxUint16)
	if yields {
		health = 3000
	}
	r.Fixtures.Destructibles = append(r.Fixtures.Destructibles, level.Destructible{Block: block, Health: health})
}

// addYard adds the ground, a ladder to the roof, and a ram that pushes whatever it meets against the room.
func (r *sealedRoom) addYard() {
	const yardM = 40
	o := r.outer
	if r.inner.Min.Y >= 0 {
		r.Floor(yardM, yardM)
	} else {
		r.Box(v(-yardM, -1, -yardM), v(o.Min.X, 0, yardM))
		r.Box(v(o.Max.X, -1, -yardM), v(yardM, 0, yardM))
		r.Box(v(o.Min.X, -1, -yardM), v(o.Max.X, 0, o.Min.Z))
		r.Box(v(o.Min.X, -1, o.Max.Z), v(o.Max.X, 0, yardM))
	}
	if o.Max.Y > 1 {
		r.Fixtures.Ladders = []level.Ladder{{Foot: r.World(v(0, 0, o.Max.Z)), Yaw: r.Yaw, HeightM: o.Max.Y, WidthM: 1.5}}
	}
	const strokeM = 4
	ram := level.Mover{Seconds: r.random.Between(0.4, 3), PauseS: 0.5}
	if o.Min.Y > 0.5 {
		ram.Block, ram.Travel = r.Block(v(-1, -0.2, -2), v(1, 0, 2)), v(0, o.Min.Y-0.02, 0)
	} else {
		x := o.Max.X + strokeM + 0.02
		ram.Block, ram.Travel = r.Block(v(x, 0, -2), v(x+0.2, 2, 2)), r.World(v(-strokeM, 0, 0)).Sub(r.Origin)
	}
	r.Fixtures.Movers = append(r.Fixtures.Movers, ram)
}

// holds reports whether a point of the world is in the room.
func (r *sealedRoom) holds(point geom.Vec3) bool {
	point = r.Local(point)
	return r.inner.Nearest(point) == point
}

// within returns a random point of a box, in the world.
func (r *sealedRoom) within(box geom.Box) geom.Vec3 {
	return r.World(v(r.random.Between(box.Min.X, box.Max.X), r.random.Between(box.Min.Y, box.Max.Y), r.random.Between(box.Min.Z, box.Max.Z)))
}

// spotInside returns a point on the room's floor with room for a player.
func (r *sealedRoom) spotInside() geom.Vec3 {
	return r.within(slice(r.inner.Grown(-0.4), 1, r.inner.Min.Y+0.01, r.inner.Min.Y+0.01))
}

// spotOutside returns a point in the yard that is some way from the room, and the yaw that faces the room from there.
func (r *sealedRoom) spotOutside(leastM, mostM float32) (feet geom.Vec3, yaw geom.Angle) {
	yaw = r.random.Angle()
	reachM := r.outer.Max.Max(r.outer.Min.Neg()).Flat().Length()
	return r.Origin.AddScaled(geom.Direction(yaw, 0), -reachM-r.random.Between(leastM, mostM)).Raised(0.02), yaw
}

// nests is how many fixed mounts stand in the yard.
const nests = 2

// addNests puts them against the sides that have no ram or ladder, facing the room, so their barrels reach into it.
func (r *sealedRoom) addNests() {
	const halfM = 1
	for _, local := range [nests]geom.Vec3{
		v(r.outer.Min.X-halfM-r.random.Between(0.02, 0.1), 0, 0), v(0, 0, r.outer.Min.Z-halfM-r.random.Between(0.02, 0.1)),
	} {
		yaw, _ := geom.Aim(local.Neg())
		r.Fixtures.Vehicles = append(r.Fixtures.Vehicles, level.VehicleSpawn{Vehicle: "machine_gun_nest", Ground: r.World(local), Yaw: r.Yaw + yaw})
	}
}

// parkInside often puts a vehicle into the room, as near to a wall as it can be. It returns how much of the room's
// width that takes, or 0. A gun's barrel may stick out through a wall.
func (r *sealedRoom) parkInside() (widthM float32) {
	spawn := level.VehicleSpawn{Vehicle: "jeep", Yaw: r.Yaw}
	halfM, size := float32(0.9), r.inner.Max.Sub(r.inner.Min)
	switch choice := r.random.Below(3); {
	case size.X < 3.6 || choice == 0:
		return 0
	case size.X > 5 && size.Y > 2.2 && size.Z > 6.1:
		spawn.Vehicle = "tank"
		halfM = 1.6
	case choice == 1:
		spawn.Vehicle = "machine_gun_nest"
		spawn.Yaw += geom.QuarterTurn
		halfM = 1.01
	}
	spawn.Ground = r.World(v(r.inner.Min.X+halfM+r.random.Between(0, 0.1), r.inner.Min.Y, 0))
	r.Fixtures.Vehicles = append(r.Fixtures.Vehicles, spawn)
	return 2*halfM + 0.1
}
