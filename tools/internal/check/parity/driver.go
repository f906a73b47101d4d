package parity

import (
	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

const (
	// joinsPerTick spreads the joins of a full match over a third of a second.
	joinsPerTick = 8
	// Players who spawn at the front do so this far from an enemy.
	frontNearM, frontFarM = 15, 50
	// snapshotTicks is how often a client's view time moves on to the next pair of snapshots.
	snapshotTicks = 3
)

// A driver generates a recording's inputs and commands, in place of the server and all the clients.
type driver struct {
	world  *sim.World
	random geom.Random
	slots  []driverPlayer
	// teams is zero in a free-for-all.
	teams int
	// These count the scenarios started, and the loadouts, kinds and buttons tried, so that each comes in turn.
	scenarios, gameScenarios, loadouts, kinds, buttons int

	// The state of the tick being generated.
	frame    *sim.Frame
	inputs   []sim.Input
	commands []sim.Command
	view     client.View
}

// A driverPlayer is the driver's state for one player slot.
type driverPlayer struct {
	generation uint16
	bot        *bot.Bot
	viewTime   sim.ViewTime
	// script replaces the bot's inputs until it is empty.
	script []heldInput
	// gameInput has the game's own buttons and axes, which are added to the bot's.
	gameInput sim.Input
}

// A heldInput is an input that is repeated for some ticks.
type heldInput struct {
	ticks int
	input sim.Input
}

func newDriver(world *sim.World, seed uint64, slots, teams int) *driver {
	return &driver{world: world, random: geom.Random(seed), teams: teams, slots: make([]driverPlayer, slots), inputs: make([]sim.Input, slots)}
}

// guessTicks is how often each player's input is marked as a guess.
const guessTicks = 97

// next returns the inputs and commands for the tick after a frame. They are valid until the next call.
func (d *driver) next(f *sim.Frame) ([]sim.Input, []sim.Command) {
	d.frame = f
	d.commands = d.commands[:0]
	joins := 0
	for slot := range d.slots {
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
			d.inputs[slot].Guessed = (int(f.Age)+slot)%guessTicks == 0
		}
	}
	if f.Age%scenarioTicks == scenarioTicks-1 {
		d.startScenario(scenarios, &d.scenarios)
	}
	if f.Age%scenarioTicks == scenarioTicks/2 {
		d.startScenario(gameScenarios, &d.gameScenarios)
	}
	return d.inputs, d.commands
}

func (d *driver) id(slot int) sim.ID { return sim.NewID(slot, d.slots[slot].generation) }

// firstTeam returns the team that a slot's player joins.
func (d *driver) firstTeam(slot int) sim.Team {
	if d.teams == 0 {
		return sim.Solo
	}
	return sim.TeamA + sim.Team(slot%d.teams)
}

func (d *driver) teamOf(slot int) sim.Team {
	if p := d.frame.Player(d.id(slot)); p != nil {
		return p.Team
	}
	return d.firstTeam(slot)
}

func (d *driver) addCommand(c sim.Command) { d.commands = append(d.commands, c) }

func (d *driver) join(slot int) {
	a := &d.slots[slot]
	*a = driverPlayer{generation: a.generation + 1, bot: bot.New(d.random.Uint64())}
	// Most players get an ordinary latency. The rest get any view time up to its limits, and beyond.
	a.viewTime = sim.ViewTime{Age: uint8(7 + d.random.Below(8)), Span: snapshotTicks, Blend: uint16(d.random.Below(sim.FullBlend / snapshotTicks))}
	if d.random.Below(4) == 0 {
		a.viewTime.Age, a.viewTime.Span = uint8(d.random.Below(sim.MaxRewind+5)), uint8(d.random.Below(sim.MaxViewSpan+5))
		a.viewTime.Blend = uint16(d.random.Below(4 * sim.FullBlend))
	}
	d.addCommand(sim.Command{Kind: sim.Join, Player: d.id(slot), Team: d.firstTeam(slot)})
	d.spawn(slot)
}

// spawn sends half of the players to the front, so that a short trace of a large map is a fight.
func (d *driver) spawn(slot int) {
	c := sim.Command{Kind: sim.Spawn, Player: d.id(slot), Variant: uint8(d.random.Below(len(d.world.Rules().Loadouts)))}
	spawns := d.world.Level().Spawns()
	for i, first := 0, d.random.Below(len(spawns)); i < len(spawns); i++ {
		point := spawns[(first+i)%len(spawns)]
		c.Feet = point.Feet
		c.Yaw = point.Yaw
		if point.Team == 0 || sim.Team(point.Team) == d.teamOf(slot) {
			break
		}
	}
	if other, ok := d.pickPlayer(); ok && !d.teamOf(other).Allied(d.teamOf(slot)) {
		yaw := d.random.Angle()
		if feet, ok := d.ground(d.frame.Players[other].Feet.AddScaled(geom.Direction(yaw, 0), -d.random.Between(frontNearM, frontFarM))); ok {
			c.Feet = feet
			c.Yaw = yaw
		}
	}
	d.slots[slot].script = nil
	d.addCommand(c)
}

func (d *driver) act(slot int) sim.Input {
	a := &d.slots[slot]
	var in sim.Input
	if len(a.script) > 0 {
		in = a.script[0].input
		a.script[0].ticks--
		if a.script[0].ticks == 0 {
			a.script = a.script[1:]
		}
	} else {
		in = d.think(a.bot, slot)
		d.addGameInput(a, &in)
	}
	phase := uint8(d.frame.Age % snapshotTicks)
	in.ViewTime = sim.ViewTime{Age: a.viewTime.Age + phase, Span: a.viewTime.Span, Known: 2 * snapshotTicks, Blend: a.viewTime.Blend + uint16(phase)*(sim.FullBlend/snapshotTicks)}
	in.ViewTime.ClaimedTarget = uint16(d.frame.Age/sim.TickRate) % (sim.DefaultPlayers + 2)
	for i := range int(d.frame.Age/sim.TickRate) % (sim.MaxClaims + 1) {
		in.Claims[i] = in.ViewTime
		in.Claims[i].Age += uint8(i)
		in.Claims[i].ClaimedTarget += uint16(i + 1)
	}
	return in
}

// pickPlayer picks the slot of a living player who is on foot and has no script.
func (d *driver) pickPlayer() (slot int, ok bool) {
	players := d.frame.Players
	for i, first := 0, d.random.Below(len(d.slots)); i < len(players); i++ {
		slot = (first + i) % len(players)
		if players[slot].Alive() && players[slot].Vehicle == 0 && len(d.slots[slot].script) == 0 {
			return slot, true
		}
	}
	return 0, false
}

// ground finds room to stand on the level, near the height of a spot.
func (d *driver) ground(spot geom.Vec3) (feet geom.Vec3, ok bool) {
	const reachM, clearanceM = 8, 0.3
	l := d.world.Level()
	hit, found := l.Raycast(spot.Raised(reachM), geom.V(0, -1, 0), 2*reachM)
	feet = spot.Raised(reachM - hit.DistanceM)
	return feet, found && !l.Overlaps(d.world.Capsule(&sim.Player{Feet: feet.Raised(clearanceM)}))
}

func (d *driver) think(b *bot.Bot, slot int) sim.Input {
	d.view.Fill(d.world, d.frame, slot)
	return b.Think(d.world, &d.view).Input()
}
