package physbench

import (
	"fmt"
	"slices"
	"time"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

const (
	// warmTicks lets the players spread out from their spawn points, and fills the pose history for lag compensation.
	warmTicks = 5 * sim.TickRate
	// A bullet's pitch is between these, in radians, as in the workload that the other engines run.
	leastPitch, mostPitch = -0.15, 0.1
	// A view time lies between two snapshots. The older is from leastAge to mostAge ticks old, as with 50 to 250
	// ms of round trip.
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
	// Grenades is how many grenades moved, Rays how many rays were cast, and PlayerHits how many of them hit a player.
	Grenades   float64 `json:"grenades"`
	Rays       float64 `json:"rays"`
	PlayerHits float64 `json:"player_hits"`
}

// RunTicks times a number of ticks of a load. Generating the inputs is not timed.
func RunTicks(load TickLoad, ticks int) (r TickResult, err error) {
	if load.Players < 1 || load.Players > sim.MaxPlayers || load.Rays < 0 || load.Grenades < 0 || ticks < 1 {
		return r, fmt.Errorf("cannot run %d ticks of %v", ticks, load)
	}
	b, err := newTickBench(load)
	if err != nil {
		return r, err
	}
	defer b.world.Close()
	times := make([]time.Duration, 0, ticks)
	total := time.Duration(0)
	for tick := -warmTicks; tick < ticks; tick++ {
		b.prepare()
		start := time.Now()
		b.world.Advance(b.next, b.current, b.inputs, b.commands)
		b.shots = b.world.AppendShots(b.shots[:0], b.next, b.bullets)
		if took := time.Since(start); tick >= 0 {
			times, total = append(times, took), total+took
			b.accumulate(&r, 1/float64(ticks))
		}
		b.current, b.next = b.next, b.current
		b.commands = b.commands[:0]
	}
	slices.Sort(times)
	r.MeanNs = total.Nanoseconds() / int64(ticks)
	r.MedianNs = times[ticks/2].Nanoseconds()
	r.P99Ns = times[ticks*99/100].Nanoseconds()
	return r, nil
}

// A tickBench is the match that runs a TickLoad.
type tickBench struct {
	TickLoad
	world         *sim.World
	current, next *sim.Frame
	random        geom.Random
	inputs        []sim.Input
	commands      []sim.Command
	bullets       []sim.Bullet
	shots         []sim.Event
}

func newTickBench(load TickLoad) (*tickBench, error) {
	r := rules.Default()
	r.Projectiles[0].Damage = 1
	r.Projectiles[0].StructureDamage = 0
	l, err := maps.Open("courtyard", r)
	if err != nil {
		return nil, err
	}
	world, err := game.NewWorld(l, r, 1)
	if err != nil {
		return nil, err
	}
	b := &tickBench{TickLoad: load, world: world, current: world.NewFrame(0), next: &sim.Frame{}, random: 1}
	b.inputs = make([]sim.Input, load.Players)
	b.bullets = make([]sim.Bullet, load.Rays)
	for slot := range b.inputs {
		// The teams are mixed over all the spawn points, as they are in a fight.
		id := sim.NewID(slot, 1)
		spawn := l.Spawns()[slot*len(l.Spawns())/load.Players]
		b.commands = append(b.commands,
			sim.Command{Kind: sim.Join, Player: id, Team: sim.TeamA + sim.Team(slot%2)},
			sim.Command{Kind: sim.Spawn, Player: id, Feet: spawn.Feet, Yaw: spawn.Yaw})
		viewTime := sim.ViewTime{Age: uint8(leastAge + b.random.Below(mostAge-leastAge+1)), Span: snapshotTicks}
		b.inputs[slot] = sim.Input{Forward: sim.MaxAxis, Yaw: spawn.Yaw, ViewTime: viewTime}
	}
	return b, nil
}

// prepare makes the next tick's inputs, commands and bullets.
func (b *tickBench) prepare() {
	f := b.current
	for slot := range f.Players {
		in := &b.inputs[slot]
		if (int(f.Age)+slot)%sim.TickRate == 0 {
			in.Yaw = b.random.Angle()
		}
		in.Seed, in.ViewTime.Blend = sim.Seed(1, f.ID(slot), f.Tick), uint16(b.random.Below(sim.FullBlend))
		f.Players[slot].Health = uint8(b.world.Rules().Body.Health)
	}
	for i := range b.bullets {
		slot := i % b.Players
		pitch := geom.Radians(float64(b.random.Between(leastPitch, mostPitch)))
		b.bullets[i] = sim.Bullet{Shooter: sim.NewID(slot, 1), Direction: geom.Direction(b.random.Angle(), pitch), ViewTime: b.inputs[slot].ViewTime}
	}
	missing := b.Grenades
	for i := range f.Entities {
		switch e := &f.Entities[i]; {
		case e.Kind != sim.Projectile:
		case e.Resting:
			b.commands = append(b.commands, sim.Command{Kind: sim.Remove, Entity: e.ID})
		default:
			missing--
		}
	}
	for ; missing > 0 && len(f.Players) > 0; missing-- {
		slot := b.random.Below(b.Players)
		way := geom.Direction(b.random.Angle(), geom.Degrees(b.random.Between(0, 30)))
		b.commands = append(b.commands, sim.Command{
			Kind: sim.Place, What: sim.Projectile, Player: f.ID(slot), Team: f.Players[slot].Team,
			Feet: b.world.Eye(&f.Players[slot]), Velocity: way.Scale(b.world.Rules().Projectiles[0].SpeedMps),
		})
	}
}

// accumulate adds the last tick to the means, with a weight of share.
func (b *tickBench) accumulate(r *TickResult, share float64) {
	for slot := range b.next.Players {
		way := b.next.Players[slot].Feet.Sub(b.current.Players[slot].Feet)
		r.SpeedMps += share * float64(way.Length()) * sim.TickRate / float64(b.Players)
	}
	for i := range b.next.Entities {
		if e := &b.next.Entities[i]; e.Kind == sim.Projectile && !e.Resting {
			r.Grenades += share
		}
	}
	for i := range b.shots {
		r.Rays += share
		if b.shots[i].Target != 0 && b.shots[i].Target.IsPlayer() {
			r.PlayerHits += share
		}
	}
}
