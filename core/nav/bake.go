package nav

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/salient-net/salient/core/common/workers"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav/internal/graph"
	"github.com/salient-net/salient/core/nav/internal/tiles"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// BakerVersion changes whenever the same level would bake to another mesh. A cache of meshes must depend on it.
const BakerVersion = 2

// maxWorkers bounds the memory of a bake.
const maxWorkers = 16

// ErrNoGround is the error for a level on which a player can stand nowhere.
var ErrNoGround = errors.New("no walkable ground")

// NoGroundError returns ErrNoGround for a world, with what to check.
func NoGroundError(world *sim.World) error {
	size := world.Level().Bounds().Max.Sub(world.Level().Bounds().Min)
	return fmt.Errorf("%w for a player %g m tall in a level of %.4g x %.4g x %.4g m; check that Y is up, and bake with a --scale that gives metres",
		ErrNoGround, world.Rules().Stand.HeightM, size.X, size.Y, size.Z)
}

// Options say how to bake. The zero value bakes the whole level on the caller's goroutine. The mesh is the same for any
// number of workers.
type Options struct {
	Workers int
	// Progress, if set, is called as the work goes on, by one goroutine at a time.
	Progress func(done, total int)
	// Within, if set, limits the bake to about that part of the level, as seen from above.
	Within *geom.Box
}

func profileOf(world *sim.World) graph.Profile {
	r := world.Rules()
	return graph.Profile{
		RadiusM: r.Body.RadiusM, StandM: r.Stand.HeightM, CrouchM: r.Crouch.HeightM, StepM: r.Body.StepHeightM, SlopeDeg: r.Body.SlopeLimitDeg,
		WalkMps: r.Movement.WalkSpeedMps, SprintMps: r.Movement.SprintSpeedMps, JumpMps: r.Movement.JumpSpeedMps,
		SafeFallMps: r.Movement.SafeFallMps, GravityMps2: r.Movement.GravityMps2, GroundMps2: r.Movement.GroundAccelerationMps2,
		AirMps2: r.Movement.AirAccelerationMps2, FallLimitMps: r.Movement.FallSpeedLimitMps,
		SwimMps: r.Water.SwimSpeedMps, ClimbOutM: r.Water.ClimbOutM, FloatM: world.FloatDepthM(),
	}
}

// Fingerprint returns text that is the same for two worlds if their rules give the same meshes.
func Fingerprint(world *sim.World) string {
	return fmt.Sprint(BakerVersion, graph.Version, sim.Version, profileOf(world))
}

// Suits reports whether a stored mesh is of a form that this release reads, and for a world's body and movement. One
// that is damaged suits, so that Decode can say what is wrong with it.
func Suits(stored []byte, world *sim.World) bool {
	profile, _, err := graph.DecodeProfile(stored)
	if err != nil {
		return len(stored) > 0 && !errors.Is(err, graph.ErrVersion)
	}
	return profile == profileOf(world)
}

// Open returns the mesh of a world's level: the map's own if that suits the world, and otherwise a new one. It only
// reads the world, so it may run beside a match.
func Open(ctx context.Context, world *sim.World, options Options) (*Mesh, error) {
	if stored := world.Level().Navigation(); Suits(stored, world) {
		return Decode(ctx, stored, world)
	}
	return Bake(ctx, world, options)
}

// Decode returns a stored mesh that suits a world, with the links through fixtures that work in the world's game.
func Decode(ctx context.Context, stored []byte, world *sim.World) (*Mesh, error) {
	g, err := graph.Decode(stored)
	if err != nil {
		return nil, err
	}
	if g.Profile != profileOf(world) {
		return nil, errors.New("the navigation mesh is for another body or movement")
	}
	return newMesh(world.Level(), g).forGame(ctx, world)
}

// Bake makes the mesh of a world's level. It only reads the world, so it may run beside a match.
func Bake(ctx context.Context, world *sim.World, options Options) (*Mesh, error) {
	l, profile := world.Level(), profileOf(world)
	box := l.Bounds()
	if options.Within != nil {
		box = geom.Box{Min: box.Nearest(options.Within.Min), Max: box.Nearest(options.Within.Max)}
	}
	grid := tiles.NewGrid(l, box)
	count := grid.Tiles[0] * grid.Tiles[1]
	run := tileRun{pool: workers.New(min(max(options.Workers, 1), maxWorkers)), count: count, progress: options.Progress}
	defer run.pool.Close()

	baked := make([]tiles.Tile, count)
	bakers := make([]*tiles.Baker, run.pool.Count())
	for i := range bakers {
		bakers[i] = tiles.NewBaker(l, profile, grid)
	}
	err := run.each(ctx, func(worker, tile int) (err error) {
		baked[tile], err = bakers[worker].Bake(tile)
		return err
	})
	if err != nil {
		return nil, err
	}
	g, err := tiles.Assemble(profile, grid, baked)
	if err != nil {
		return nil, err
	}
	if len(g.Polygons) == 0 {
		return nil, NoGroundError(world)
	}
	mesh := newMesh(l, g)
	g.Leaps, err = findLeaps(ctx, mesh, world, &run)
	if err != nil {
		return nil, err
	}
	return mesh.forGame(ctx, world)
}

// findLeaps returns the jumps and drops of a mesh that has no links yet. They are proven in the built-in game, so that
// they suit any other that moves players as it does.
func findLeaps(ctx context.Context, mesh *Mesh, world *sim.World, run *tileRun) ([]graph.Leap, error) {
	plain := *world.Rules()
	plain.Game = rules.GameRules{}
	finders := make([]*leapFinder, run.pool.Count())
	for i := range finders {
		own, err := game.NewWorld(mesh.level, plain, 1)
		if err != nil {
			return nil, err
		}
		finders[i] = &leapFinder{prover: newProver(mesh, own), tried: map[leapSite]bool{}}
	}
	found := make([][]graph.Leap, run.count)
	err := run.each(ctx, func(worker, tile int) error {
		found[tile] = finders[worker].find(tile)
		return nil
	})
	leaps := slices.Concat(found...)
	return leaps[:min(len(leaps), graph.MaxLinks)], err
}

// A tileRun does the two passes of a bake, each over every tile.
type tileRun struct {
	pool     *workers.Pool
	count    int
	progress func(done, total int)

	mu   sync.Mutex
	done int
}

// each returns the error of the first tile that has one.
func (r *tileRun) each(ctx context.Context, job func(worker, tile int) error) error {
	errs := make([]error, r.count)
	firstFailed := r.count
	r.pool.Each(r.count, 1, func(worker, tile int) {
		r.mu.Lock()
		isMoot := tile > firstFailed
		r.mu.Unlock()
		if isMoot || ctx.Err() != nil {
			return
		}
		errs[tile] = job(worker, tile)
		r.mu.Lock()
		defer r.mu.Unlock()
		if errs[tile] != nil {
			firstFailed = min(firstFailed, tile)
		}
		r.done++
		if r.progress != nil {
			r.progress(r.done, 2*r.count)
		}
	})
	return cmp.Or(ctx.Err(), cmp.Or(errs...))
}

// forGame returns a mesh that has no links yet with those that work in a world's game, and with its hazards.
func (m *Mesh) forGame(ctx context.Context, world *sim.World) (*Mesh, error) {
	twin, err := sim.Internal.Twin(world)
	if err != nil {
		return nil, err
	}
	p := newProver(m, twin)
	// A game's own mechanics may take away a jump, as by slowing its players.
	hasMechanics := world.Declaration().Hash() != (*game.Game)(nil).Hash()
	links := make([]Link, 0, len(m.graph.Leaps))
	for _, leap := range m.graph.Leaps {
		link := linkOf(leap)
		if ctx.Err() == nil && (!hasMechanics || p.leapWorksFrom(&link, geom.Vec3{})) {
			links = append(links, link)
		}
	}
	fixtures := fixtureFinder{prover: p}
	fixtures.find(ctx)
	linked := m.withLinks(append(links, fixtures.links...))
	linked.hazards = fixtures.hazards
	return linked, ctx.Err()
}
