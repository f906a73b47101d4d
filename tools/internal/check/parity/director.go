package parity

import (
	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

const (
	// joinsPerTick lets a full match begin within a third of a second, yet not all at once.
	joinsPerTick = 8
	// Players who spawn at the front do so this far from an enemy.
	frontNearM, frontFarM = 15, 50
	// snapshotTicks is how often a client's Sight moves on to the next pair of snapshots.
	snapshotTicks = 3
)

// A director plays the parts of the server and of every client in a recording.
type director struct {
	world  *sim.World
	random geom.Random
	actors []actor
	// These count the stunts that have been staged, and the loadouts that they have dealt.
	stunts, loadouts int

	// The tick being directed.
	frame    *sim.Frame
	inputs   []sim.Input
	commands []sim.Command
	view     client.View
}

// An actor is whoever has a slot.
type actor struct {
	generation uint16
	bot        *bot.Bot
	lag        sim.ViewTime
	// script, while it has cues, takes the bot's place.
	script []cue
}

// A cue is an input that is held for some ticks.
type cue struct {
	ticks int
	input sim.Input
}

func newDirector(world *sim.World, seed uint64, slots int) *director {
	return &director{world: world, random: geom.Random(seed), actors: make([]actor, slots), inputs: make([]sim.Input, slots)}
}

// direct returns what goes into the tick after a frame, valid until the next call.
func (d *director) direct(f *sim.Frame) ([]sim.Input, []sim.Command) {
	d.frame = f
	d.commands = d.commands[:0]
	joins := 0
	for slot := range d.actors {
		d.inputs[slot] = sim.Input{}
		switch p := f.Player(d.id(slot)); {
		case p == nil && joins < joinsPerTick:
			d.join(slot)
			joins++
		case p == nil:
		case !p.Alive() && d.world.RespawnTicks(p) == 0:
			d.spawn(slot)
		default:
			d.inputs[slot] = d.act(slot)
		}
	}
	if f.Age%stuntTicks == stuntTicks-1 {
		d.stage()
	}
	return d.inputs, d.commands
}

func (d *director) id(slot int) sim.ID { return sim.NewID(slot, d.actors[slot].generation) }

func teamOf(slot int) sim.Team { return sim.TeamA + sim.Team(slot%2) }

func (d *director) order(c sim.Command) { d.commands = append(d.commands, c) }

func (d *director) join(slot int) {
	a := &d.actors[slot]
	*a = actor{generation: a.generation + 1, bot: bot.New(d.random.Uint64())}
	// Most have an ordinary link. The rest lie anywhere up to the limits of a Sight, and beyond.
	a.lag = sim.ViewTime{Age: uint8(7 + d.random.Below(8)), Span: snapshotTicks, Blend: uint16(d.random.Below(sim.FullBlend / snapshotTicks))}
	if d.random.Below(4) == 0 {
		a.lag.Age, a.lag.Span = uint8(d.random.Below(sim.MaxRewind+5)), uint8(d.random.Below(sim.MaxViewSpan+5))
		a.lag.Blend = uint16(d.random.Below(4 * sim.FullBlend))
	}
	d.order(sim.Command{Kind: sim.Join, Player: d.id(slot), Team: teamOf(slot)})
	d.spawn(slot)
}

// spawn sends half of the players to the front, so that a short trace of a large map is a fight.
func (d *director) spawn(slot int) {
	c := sim.Command{Kind: sim.Spawn, Player: d.id(slot), Variant: uint8(d.random.Below(len(d.world.Rules().Loadouts)))}
	spawns := d.world.Level().Spawns()
	for i, first := 0, d.random.Below(len(spawns)); i < len(spawns); i++ {
		point := spawns[(first+i)%len(spawns)]
		c.Feet = point.Feet
		c.Yaw = point.Yaw
		if point.Team == 0 || sim.Team(point.Team) == teamOf(slot) {
			break
		}
	}
	if other, ok := d.anyone(); ok && teamOf(other) != teamOf(slot) {
		yaw := d.random.Angle()
		if feet, ok := d.ground(d.frame.Players[other].Feet.AddScaled(geom.Direction(yaw, 0), -d.random.Between(frontNearM, frontFarM))); ok {
			c.Feet = feet
			c.Yaw = yaw
		}
	}
	d.actors[slot].script = nil
	d.order(c)
}

func (d *director) act(slot int) sim.Input {
	a := &d.actors[slot]
	var in sim.Input
	if len(a.script) > 0 {
		in = a.script[0].input
		a.script[0].ticks--
		if a.script[0].ticks == 0 {
			a.script = a.script[1:]
		}
	} else {
		in = d.think(a.bot, slot)
	}
	phase := uint8(d.frame.Age % snapshotTicks)
	in.ViewTime = sim.ViewTime{Age: a.lag.Age + phase, Span: a.lag.Span, Known: 2 * snapshotTicks, Blend: a.lag.Blend + uint16(phase)*(sim.FullBlend/snapshotTicks)}
	in.ViewTime.ClaimedTarget = uint16(d.frame.Age/sim.TickRate) % (sim.DefaultPlayers + 2)
	return in
}

// anyone picks the slot of a living player who is on foot and has no script.
func (d *director) anyone() (slot int, ok bool) {
	players := d.frame.Players
	for i, first := 0, d.random.Below(len(d.actors)); i < len(players); i++ {
		slot = (first + i) % len(players)
		if players[slot].Alive() && players[slot].Vehicle == 0 && len(d.actors[slot].script) == 0 {
			return slot, true
		}
	}
	return 0, false
}

// ground finds room to stand on the level, near the height of a spot.
func (d *director) ground(spot geom.Vec3) (feet geom.Vec3, ok bool) {
	const reachM, clearanceM = 8, 0.3
	l := d.world.Level()
	hit, found := l.Raycast(spot.Raised(reachM), geom.V(0, -1, 0), 2*reachM)
	feet = spot.Raised(reachM - hit.DistanceM)
	return feet, found && !l.Overlaps(d.world.Capsule(&sim.Player{Feet: feet.Raised(clearanceM)}))
}
