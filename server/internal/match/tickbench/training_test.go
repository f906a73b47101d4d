package tickbench

import (
	"flag"
	"math"
	"os"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

var train = flag.Bool("train", false, "train the snapshots' codes, and write them to "+trainedCodesPath)

const trainedCodesPath = "../../../../core/netcode/snapshot/trained_codes.txt"

// A trainingGround is a generated map. The codes are trained on these alone, so that the built-in maps measure how they
// do on a map that they have not seen.
type trainingGround struct {
	// halfM is half its width, hillsM the height of its hills, and apartM how far each team starts from its middle.
	halfM, hillsM, apartM float32
	blocks, vehicles      int
}

var trainingGrounds = map[string]trainingGround{
	"training-yard":  {halfM: 70, apartM: 50, blocks: 120, vehicles: 2},
	"training-hills": {halfM: 240, hillsM: 3, apartM: 90, blocks: 700, vehicles: 8},
	"training-downs": {halfM: 400, hillsM: 6, apartM: 150, blocks: 1500, vehicles: 12},
}

// at returns the point of the ground over x and z.
func (g trainingGround) at(x, z float32) geom.Vec3 {
	wave := func(metres, lengthM float32) float32 {
		return geom.Direction(geom.Angle(int(math.MaxUint16*metres/lengthM)), 0).X
	}
	height := float32(wave(x, 170)*wave(z+40, 130)) + wave(x+z, 61)/4
	return geom.V(x, g.hillsM*height, z)
}

func (g trainingGround) source(name string) level.Source {
	const cellM, spawns = 2, 64
	side := int(2*g.halfM/cellM) + 1
	field := level.HeightField{
		Columns: side, Rows: side, Corner: geom.Vec3d{X: -float64(g.halfM), Z: -float64(g.halfM)},
		ColumnStep: geom.Vec3d{X: cellM}, RowStep: geom.Vec3d{Z: cellM},
	}
	for i := range side * side {
		field.Heights = append(field.Heights, g.at(float32(i%side*cellM)-g.halfM, float32(i/side*cellM)-g.halfM).Y)
	}
	source := level.Source{Name: name, HeightFields: []level.HeightField{field}}
	random := geom.Random(1)
	for i := range g.blocks {
		ground := g.at(random.Between(-g.halfM, g.halfM), random.Between(-g.halfM, g.halfM))
		half := geom.V(random.Between(0.3, 4), random.Between(0.2, 3), random.Between(0.3, 2))
		switch {
		case math.Abs(math.Abs(float64(ground.Z))-float64(g.apartM)) < 12: // the teams start here
		case i%10 == 0:
			crate := level.Block{Center: ground.Raised(0.5), Half: geom.V(0.6, 0.6, 0.6)}
			source.Fixtures.Destructibles = append(source.Fixtures.Destructibles, level.Destructible{Block: crate, Health: 200})
		default:
			source.Faces = appendBlock(source.Faces, ground, half)
		}
	}
	vehicles := rules.Default().Vehicles
	for i := range spawns + g.vehicles {
		team := i % 2
		x, z := g.apartM*random.Between(-1, 1), g.apartM*float32(1-2*team)
		yaw := geom.Angle(team) * 2 * geom.QuarterTurn
		if i < spawns {
			source.Spawns = append(source.Spawns, level.Spawn{Feet: g.at(x, z).Raised(0.3), Yaw: yaw, Team: uint8(1 + team)})
			continue
		}
		parked := level.VehicleSpawn{Vehicle: vehicles[i/2%len(vehicles)].Name, Ground: g.at(x, z-float32(6*(1-2*team))), Yaw: yaw}
		source.Fixtures.Vehicles = append(source.Fixtures.Vehicles, parked)
	}
	return source
}

// appendBlock appends the sides and the top of a box.
func appendBlock(faces []level.Face, center, half geom.Vec3) []level.Face {
	var low, high [4]geom.Vec3
	for i, corner := range [4][2]float32{{-1, -1}, {-1, 1}, {1, 1}, {1, -1}} {
		low[i] = center.Add(geom.V(corner[0]*half.X, -2, corner[1]*half.Z))
		high[i] = low[i].Raised(2 + half.Y)
	}
	quads := [][4]geom.Vec3{high}
	for i := range low {
		quads = append(quads, [4]geom.Vec3{low[i], low[(i+1)%4], high[(i+1)%4], high[i]})
	}
	for _, q := range quads {
		faces = append(faces, level.Face{Triangle: geom.Triangle{A: q[0], B: q[1], C: q[2]}}, level.Face{Triangle: geom.Triangle{A: q[0], B: q[2], C: q[3]}})
	}
	return faces
}

// With -train this writes the codes. Without it, it runs the same steps for a moment, to keep them working.
func TestTrainTheCodes(t *testing.T) {
	ticks, names := sim.TickRate, []string{"training-yard"}
	if *train {
		ticks = 90 * sim.TickRate
		names = append(names, "training-hills", "training-downs")
	}
	// Round trips of 17 to 400 ms give baselines of every age. Each is used by two clients of each team.
	roundTrips := []int{1, 2, 4, 5, 5, 7, 8, 11, 14, 24}
	var usage snapshot.Usage
	for _, name := range names {
		b := newHarness(t, fight{Map: name, Players: sim.DefaultPlayers}, 1)
		watched := 4 * len(roundTrips)
		for slot := range watched {
			b.peers[slot].rttTicks = roundTrips[slot/4]
		}
		b.decodeSnapshots(t, &usage, func(slot int) bool { return slot < watched }, nil)
		b.play(ticks, func(int) { b.tick() })
		t.Logf("%s: %v kills", name, b.session.Counters().Kills)
	}
	codes := usage.TrainedCodes()
	if len(codes) < 1000 {
		t.Fatalf("the training gave only\n%s", codes)
	}
	if *train {
		check(t, os.WriteFile(trainedCodesPath, []byte(codes), 0o600))
	}
}
