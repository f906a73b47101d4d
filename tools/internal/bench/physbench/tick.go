package physbench

import (
	"fmt"
	"slices"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

const (
	// warmTicks lets the players spread out from their spawn points, and fills their trails.
	warmTicks = 5 * sim.TickRate
	// A round's pitch is within these, in radians, as in the workload that other engines run.
	leastPitch, mostPitch = -0.15, 0.1
	// A sight is of two snapshots, the older of them this many ticks ago: from 50 to 250 ms of round trip.
	snapshotTicks, leastAge, mostAge = 3, 9, 21
)

// A TickLoad is the work in each tick of a physics benchmark on the map courtyard, on one thread.
//
// Each tick is one World.Advance and one World.AppendShots. The players walk at full speed, each
// taking a new heading every second, and push each other. The grenades are all moving: one that comes
// to rest or explodes is replaced by a new throw from a player's eye. Their blasts are worked out, but
// no one stays hurt. Each ray is a rifle's bullet from a player's eye, at any yaw and nearly level,
// tested with lag compensation against the level, the solids and the enemies' hitboxes.
type TickLoad struct{ Players, Rays, Grenades int }

// TickLoads returns the loads that the documents quote.
func TickLoads() []TickLoad {
	return []TickLoad{{sim.DefaultPlayers, 2000, 50}, {sim.DefaultPlayers, 5000, 0}}
}

// String names a load, as a benchmark.
func (l TickLoad) String() string {
	return fmt.Sprintf("players=%d/rays=%d/grenades=%d", l.Players, l.Rays, l.Grenades)
}

// A TickResult has the time of a tick, and means over all ticks that show what was done in it.
type TickResult struct {
	MeanNs   int64 `json:"mean_ns"`
	MedianNs int64 `json:"median_ns"`
	P99Ns    int64 `json:"p99_ns"`
	// SpeedMps is how fast the players really went.
	SpeedMps float64 `json:"speed_mps"`
	// Grenades is how many moved, Rays how many were followed, and PlayerHits how many met a player.
	Grenades   float64 `json:"grenades"`
	Rays       float64 `json:"rays"`
	PlayerHits float64 `json:"player_hits"`
}

// RunTicks times a number of ticks of a load, but not the making of their inputs.
func RunTicks(load TickLoad, ticks int) (r TickResult, err error) {
	if load.Players < 1 || load.Players > sim.MaxPlayers || load.Rays < 0 || load.Grenades < 0 || ticks < 1 {
		return r, fmt.Errorf("cannot run %d ticks of %v", ticks, load)
	}
	y, err := newYard(load)
	if err != nil {
		return r, err
	}
	defer y.world.Close()
	times := make([]time.Duration, 0, ticks)
	total := time.Duration(0)
	for tick := -warmTicks; tick < ticks; tick++ {
		y.prepare()
		start := time.Now()
		y.world.Advance(y.next, y.current, y.inputs, y.commands)
		y.shots = sim.Internal.AppendShots(y.world, y.shots[:0], y.next, y.rounds)
		if took := time.Since(start); tick >= 0 {
			times, total = append(times, took), total+took
			y.tally(&r, 1/float64(ticks))
		}
		y.current, y.next = y.next, y.current
		y.commands = y.commands[:0]
	}
	slices.Sort(times)
	r.MeanNs = total.Nanoseconds() / int64(ticks)
	r.MedianNs = times[ticks/2].Nanoseconds()
	r.P99Ns = times[ticks*99/100].Nanoseconds()
	return r, nil
}

// A yard is the match of a TickLoad.
type yard struct {
	TickLoad
	world         *sim.World
	current, next *sim.Frame
	random        geom.Random
	inputs        []sim.Input
	commands      []sim.Command
	rounds        []sim.Bullet
	shots         []sim.Event
}

func newYard(load TickLoad) (*yard, error) {
	r := rules.Default()
	r.Projectiles[0].Damage = 1
	r.Projectiles[0].StructureDamage = 0
	l, err := maps.Open("courtyard", r)
	if err != nil {
		return nil, err
	}
	world, err := sim.NewWorld(l, r, 1)
	if err != nil {
		return nil, err
	}
	y := &yard{TickLoad: load, world: world, current: world.NewFrame(0), next: &sim.Frame{}, random: 1}
	y.inputs = make([]sim.Input, load.Players)
	y.rounds = make([]sim.Bullet, load.Rays)
	for slot := range y.inputs {
		// The teams are mixed over all the spawn points, as they are in a fight.
		id := sim.NewID(slot, 1)
		spawn := l.Spawns()[slot*len(l.Spawns())/load.Players]
		y.commands = append(y.commands,
			sim.Command{Kind: sim.Join, Player: id, Team: sim.TeamA + sim.Team(slot%2)},
			sim.Command{Kind: sim.Spawn, Player: id, Feet: spawn.Feet, Yaw: spawn.Yaw})
		sight := sim.ViewTime{Age: uint8(leastAge + y.random.Below(mostAge-leastAge+1)), Span: snapshotTicks}
		y.inputs[slot] = sim.Input{Forward: sim.MaxAxis, Yaw: spawn.Yaw, ViewTime: sight}
	}
	return y, nil
}

// prepare makes the next tick's inputs, commands and rounds.
func (y *yard) prepare() {
	f := y.current
	for slot := range f.Players {
		in := &y.inputs[slot]
		if (int(f.Age)+slot)%sim.TickRate == 0 {
			in.Yaw = y.random.Angle()
		}
		in.Seed, in.ViewTime.Blend = sim.Seed(1, f.ID(slot), f.Tick), uint16(y.random.Below(sim.FullBlend))
		f.Players[slot].Health = uint8(y.world.Rules().Body.Health)
	}
	for i := range y.rounds {
		slot := i % y.Players
		pitch := geom.Radians(float64(y.random.Between(leastPitch, mostPitch)))
		y.rounds[i] = sim.Bullet{Shooter: sim.NewID(slot, 1), Direction: geom.Direction(y.random.Angle(), pitch), ViewTime: y.inputs[slot].ViewTime}
	}
	missing := y.Grenades
	for i := range f.Entities {
		switch e := &f.Entities[i]; {
		case e.Kind != sim.Projectile:
		case e.Resting:
			y.commands = append(y.commands, sim.Command{Kind: sim.Remove, Entity: e.ID})
		default:
			missing--
		}
	}
	for ; missing > 0 && len(f.Players) > 0; missing-- {
		slot := y.random.Below(y.Players)
		way := geom.Direction(y.random.Angle(), geom.Degrees(y.random.Between(0, 30)))
		y.commands = append(y.commands, sim.Command{
			Kind: sim.Place, What: sim.Projectile, Player: f.ID(slot), Team: f.Players[slot].Team,
			Feet: y.world.Eye(&f.Players[slot]), Velocity: way.Scale(y.world.Rules().Projectiles[0].SpeedMps),
		})
	}
}

// tally adds a share of the last tick to the means.
func (y *yard) tally(r *TickResult, share float64) {
	for slot := range y.next.Players {
		way := y.next.Players[slot].Feet.Sub(y.current.Players[slot].Feet)
		r.SpeedMps += share * float64(way.Length()) * sim.TickRate / float64(y.Players)
	}
	for i := range y.next.Entities {
		if e := &y.next.Entities[i]; e.Kind == sim.Projectile && !e.Resting {
			r.Grenades += share
		}
	}
	for i := range y.shots {
		r.Rays += share
		if y.shots[i].Target != 0 && y.shots[i].Target.IsPlayer() {
			r.PlayerHits += share
		}
	}
}
