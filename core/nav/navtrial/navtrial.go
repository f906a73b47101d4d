// Package navtrial measures how often a player gets from one place of a level to another, in the real simulation.
package navtrial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/sim"
)

const (
	// A walker has arrived within arrivedM of the goal, and heightM over or under it.
	arrivedM, heightM = 1, 1
	// A walker who stays within stuckM of one point for stuckTicks is stuck, unless a mover is what they wait for.
	stuckM, stuckTicks = 1, 10 * sim.TickRate
	// A walk may take spareSeconds, linkSeconds for each link, and slowness times as long as its route at a walk.
	spareSeconds, linkSeconds, slowness = 30, 30, 3
	// triesPerPair bounds the search for connected pairs.
	triesPerPair = 200
)

// A Walker returns the input of the player in slot 0 of a frame.
type Walker func(f *sim.Frame) sim.Input

// Options say what to try.
type Options struct {
	// Pairs is how many walks there are.
	Pairs int
	Seed  uint64
	// NewWalker, if set, makes what does one walk. The default is a nav.Follower that sprints where it may.
	NewWalker func(goal geom.Vec3, seed uint64) Walker
	// Progress, if set, is called after each walk.
	Progress func(done, total int)
}

// A Failure is a walk that did not arrive.
type Failure struct {
	From geom.Vec3 `json:"from"`
	To   geom.Vec3 `json:"to"`
	// At is where it ended or, for a death, where the player last stood.
	At geom.Vec3 `json:"at"`
	// Why is "stuck", "died" or "too slow".
	Why string `json:"why"`

	origin geom.Vec3d
}

func (f Failure) String() string {
	return fmt.Sprintf("%s at %s, on the way from %s to %s",
		f.Why, nav.FormatPlace(f.At, f.origin), nav.FormatPlace(f.From, f.origin), nav.FormatPlace(f.To, f.origin))
}

// A Result is what a trial found.
type Result struct {
	Pairs   int `json:"pairs"`
	Arrived int `json:"arrived"`
	// Hurt counts the walks that arrived with less than full health.
	Hurt int `json:"hurt"`
	// Links counts those of the planned routes, by kind.
	Links map[string]int `json:"links"`
	// RouteM is the length of those routes, and Seconds the simulated time of the walks.
	RouteM   float64   `json:"route_m"`
	Seconds  float64   `json:"seconds"`
	Failures []Failure `json:"failures"`
}

type trial struct {
	world     *sim.World
	navigator *nav.Navigator
	follower  nav.Follower
	start     *sim.Frame
	frames    [2]sim.Frame
	Result
}

// Run walks between seeded pairs of places, each in a new match. The places are spread evenly over the ground that
// can be reached from the spawn points, and a pair counts if the mesh says that its first leads to its second.
func Run(ctx context.Context, world *sim.World, mesh *nav.Mesh, options Options) (Result, error) {
	t := trial{world: world, navigator: nav.NewNavigator(mesh, world), start: world.NewFrame(0)}
	t.Links = map[string]int{}
	t.Failures = []Failure{}
	newWalker := options.NewWalker
	if newWalker == nil {
		newWalker = t.newFollower
	}
	random := geom.Random(options.Seed)
	ground := newGround(mesh, t.navigator)
	var route []nav.Waypoint
	for tries := 0; t.Pairs < options.Pairs; tries++ {
		if len(ground.polygons) == 0 || tries > triesPerPair*(t.Pairs+1) {
			return t.Result, errors.New("the level has too few places that are connected to each other")
		}
		if err := ctx.Err(); err != nil {
			return t.Result, err
		}
		t.navigator.Update(t.start.Entities)
		from, to := ground.pick(&random), ground.pick(&random)
		if !t.isFree(from) || !t.isFree(to) || !t.navigator.Reachable(from, to) {
			continue
		}
		var arrives bool
		route, arrives = t.navigator.Path(route, from, to, nav.Agent{})
		if !arrives && t.isWalledOff(from, to) {
			continue
		}
		t.Pairs++
		t.walk(from, to, t.measure(route), newWalker(to, random.Uint64()))
		if options.Progress != nil {
			options.Progress(t.Pairs, options.Pairs)
		}
	}
	return t.Result, nil
}

// isFree reports whether a place is clear of entities and hazards.
func (t *trial) isFree(feet geom.Vec3) bool {
	nearest, ok := t.navigator.Nearest(feet, 0.1)
	ok = ok && !t.navigator.Mesh().InHazard(feet)
	for i := range t.start.Entities {
		e := &t.start.Entities[i]
		pose := e.Pose()
		ok = ok && !t.world.Bounds(e).Grown(t.world.Rules().Body.RadiusM).Overlaps(geom.Box{Min: pose.Local(feet), Max: pose.Local(feet.Raised(heightM))})
	}
	return ok && nearest.Sub(feet).Within(0.1)
}

// isWalledOff reports whether it is the entities that leave no route between two places.
func (t *trial) isWalledOff(from, to geom.Vec3) bool {
	t.navigator.Update(nil)
	_, arrives := t.navigator.Path(nil, from, to, nav.Agent{})
	return arrives
}

// measure counts a route, and returns how many ticks a walk along it may take.
func (t *trial) measure(route []nav.Waypoint) int {
	seconds := float32(spareSeconds)
	for i := 1; i < len(route); i++ {
		lengthM := route[i].Feet.Sub(route[i-1].Feet).Length()
		t.RouteM += float64(lengthM)
		seconds += slowness * lengthM / t.world.Rules().Movement.WalkSpeedMps
		if link := route[i-1].Link; link != nil {
			t.Links[link.Kind.String()]++
			seconds += linkSeconds
		}
	}
	return int(seconds * sim.TickRate)
}

func (t *trial) newFollower(goal geom.Vec3, _ uint64) Walker {
	t.follower = nav.Follower{}
	t.follower.SetGoal(goal)
	return func(f *sim.Frame) sim.Input {
		t.navigator.Update(f.Entities)
		s := t.follower.Steer(t.navigator, &f.Players[0])
		if !s.Exact {
			s.Buttons |= sim.Sprint
		}
		return s.Input()
	}
}

func (t *trial) walk(from, to geom.Vec3, limitTicks int, walker Walker) {
	id := sim.NewID(0, 1)
	now, next := &t.frames[0], &t.frames[1]
	t.world.Advance(now, t.start, nil, []sim.Command{
		{Kind: sim.Join, Player: id, Team: sim.TeamA}, {Kind: sim.Spawn, Player: id, Feet: from.Raised(0.1)},
	})
	failure := Failure{From: from, To: to, At: from, origin: t.world.Level().Origin()}
	anchor, stillTicks := from, 0
	inputs := make([]sim.Input, 1)
	for tick := 0; failure.Why == ""; tick++ {
		inputs[0] = walker(now)
		t.world.Advance(next, now, inputs, nil)
		now, next = next, now
		t.Seconds += 1.0 / sim.TickRate
		p := &now.Players[0]
		if p.Alive() && (p.Grounded || p.Swimming) {
			failure.At = p.Feet
		}
		stillTicks++
		if !p.Feet.Sub(anchor).Within(stuckM) || t.waitsForMover(now, p) {
			anchor, stillTicks = p.Feet, 0
		}
		switch miss := p.Feet.Sub(to); {
		case !p.Alive():
			failure.Why = "died"
		case miss.Flat().Length() < arrivedM && max(miss.Y, -miss.Y) < heightM:
			t.Arrived++
			if int(p.Health) < t.world.Rules().Body.Health {
				t.Hurt++
			}
			return
		case stillTicks > stuckTicks:
			failure.Why = "stuck"
		case tick > limitTicks:
			failure.Why = "too slow"
		}
	}
	t.Failures = append(t.Failures, failure)
}

// waitsForMover reports whether a player is near a mover that is on its way, or that will be by itself.
func (t *trial) waitsForMover(f *sim.Frame, p *sim.Player) bool {
	const nearM = 3
	movers := t.world.Level().Fixtures().Movers
	for i := range movers { // they come first among the entities
		m, e := &movers[i], &f.Entities[i]
		isBusy := e.Kind == sim.Mover && (m.PauseS > 0 || e.Progress != t.frames[0].Entities[i].Progress || e.Progress != t.frames[1].Entities[i].Progress)
		if isBusy && m.Center.Sub(p.Feet).Within(m.Travel.Length()+m.Half.Length()+nearM) {
			return true
		}
	}
	return false
}

// ground is the roomy polygons that can be reached from a spawn point.
type ground struct {
	mesh     *nav.Mesh
	polygons []groundPolygon
}

type groundPolygon struct {
	index   int
	outline geom.Box
	// totalM2 is its area, and that of all before it.
	totalM2 float64
}

func newGround(mesh *nav.Mesh, n *nav.Navigator) ground {
	g := ground{mesh: mesh}
	reached := n.ZonesFromSpawns()
	var totalM2 float64
	for index := range mesh.PolygonCount() {
		if p := mesh.Polygon(index); p.Roomy && reached[p.Zone] {
			size := p.Corners[2].Sub(p.Corners[0])
			totalM2 += float64(size.X * size.Z)
			g.polygons = append(g.polygons, groundPolygon{index, geom.Box{Min: p.Corners[0], Max: p.Corners[2]}, totalM2})
		}
	}
	return g
}

func (g *ground) pick(random *geom.Random) geom.Vec3 {
	share := float64(random.Float()) * g.polygons[len(g.polygons)-1].totalM2
	at, _ := slices.BinarySearchFunc(g.polygons, share, func(p groundPolygon, m2 float64) int { return cmp.Compare(p.totalM2, m2) })
	p := &g.polygons[at]
	return g.mesh.Ground(p.index, geom.V(random.Between(p.outline.Min.X, p.outline.Max.X), 0, random.Between(p.outline.Min.Z, p.outline.Max.Z)))
}
