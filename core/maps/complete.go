package maps

import (
	"context"
	"fmt"
	"math"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/rules"
)

// leastApartM is the distance between found spawn points of enemies under which a bake warns.
const leastApartM = 8

// A Report says what Complete did.
type Report struct {
	// Mesh is nil if the level has its own spawn points, and no mesh could be baked. A warning says why.
	Mesh *nav.Mesh
	// FoundSpawns says that the level had none. Enemies then start at least ApartM from each other, and Exposed of the
	// points are in an enemy's sight.
	FoundSpawns bool
	ApartM      float32
	Exposed     int
	// Reached says, for each of the mesh's zones, whether players can get there from a spawn point.
	Reached []bool
	// Unreachable lists the spawn points and the sectors that are cut off. Warnings has the other things to mend.
	Unreachable []nav.Problem
	Warnings    []string
}

// Complete returns a newly baked level with its navigation mesh, and with found spawn points if it has none. The game,
// which may be nil, decides what the level's triggers do. A mesh that the level already has is kept if it suits the
// rules.
func Complete(ctx context.Context, l *level.Level, g *game.Game, r rules.Rules, options nav.Options) (*level.Level, Report, error) {
	report := Report{FoundSpawns: len(l.Spawns()) == 0}
	world, err := g.NewWorld(l.WithoutVehicles(), r, 1)
	if err != nil {
		return nil, report, err
	}
	mesh, err := nav.Open(ctx, world, options)
	if err != nil && !report.FoundSpawns && ctx.Err() == nil {
		report.Warnings = append(report.Warnings, fmt.Sprint("the map has no navigation mesh, so bots cannot find their way: ", err))
		return l, report, nil
	}
	if err != nil {
		return nil, report, err
	}
	if report.FoundSpawns {
		spawns, err := spawnsOn(l, world, mesh)
		if err != nil {
			return nil, report, err
		}
		report.measure(spawns, sight{l, &r})
		l, err = l.WithSpawns(spawns)
		if err != nil {
			return nil, report, err
		}
	}
	l, err = l.WithNavigation(mesh.Encode())
	if err != nil {
		return nil, report, err
	}
	report.Mesh = mesh.WithLevel(l)
	navigator := nav.NewNavigator(report.Mesh, world)
	report.Reached = navigator.ZonesFromSpawns()
	report.Unreachable = navigator.Unreachable()
	return l, report, nil
}

// measure sets how far apart and how hidden some found spawn points are.
func (r *Report) measure(spawns []level.Spawn, s sight) {
	var teams [2][]geom.Vec3
	for _, spawn := range spawns {
		teams[spawn.Team-1] = append(teams[spawn.Team-1], spawn.Feet)
	}
	r.ApartM = math.MaxFloat32
	for _, spawn := range spawns {
		enemies := teams[2-spawn.Team]
		for _, enemy := range enemies {
			r.ApartM = min(r.ApartM, enemy.Sub(spawn.Feet).Length())
		}
		if s.seesAny(spawn.Feet, enemies) {
			r.Exposed++
		}
	}
	if r.ApartM < leastApartM && r.Exposed > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf(
			"the teams start only %.0f m apart near %s, as no larger ground is connected; join it to more, or mark spawn points in the level",
			r.ApartM, nav.FormatPlace(spawns[0].Feet, s.level.Origin())))
	}
}
