package parity

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

const (
	// scenarioTicks is the interval between scenarios. It keeps about a tenth of a full match's players in one.
	scenarioTicks = 15
	second        = sim.TickRate
)

// scenarios script what bots do too rarely for a short trace to cover. Each takes the slot of a free player, and
// does nothing on a map that lacks what it needs.
var scenarios = []func(d *driver, slot int){
	(*driver).climb, (*driver).rideMover, (*driver).useMover, (*driver).enterTrigger,
	(*driver).drive, (*driver).crash, (*driver).fireSalvo, (*driver).fall,
	(*driver).randomButtons, (*driver).tryWeapons, (*driver).placeBuildable, (*driver).remove, (*driver).modeCommands,
	(*driver).leave, (*driver).spawnAtBuilt, (*driver).swim, (*driver).sprint,
}

// startScenario starts the next scenario of a list, and counts it.
func (d *driver) startScenario(list []func(*driver, int), started *int) {
	if slot, ok := d.pickPlayer(); ok {
		list[*started%len(list)](d, slot)
		*started++
	}
}

// teleport moves a player, and gives them a script whose yaws are relative to yaw.
func (d *driver) teleport(slot int, feet geom.Vec3, yaw geom.Angle, script ...heldInput) {
	d.addCommand(sim.Command{Kind: sim.Teleport, Player: d.id(slot), Feet: feet, Yaw: yaw})
	for i := range script {
		script[i].input.Yaw += yaw
	}
	d.slots[slot].script = script
}

// anyEntity picks an entity of a kind, or returns nil.
func (d *driver) anyEntity(kind sim.EntityKind) *sim.Entity {
	var picked *sim.Entity
	count := 0
	for i := range d.frame.Entities {
		if e := &d.frame.Entities[i]; e.Kind == kind {
			count++
			if d.random.Below(count) == 0 {
				picked = e
			}
		}
	}
	return picked
}

// beside returns a position at a distance from an entity's side, and the yaw that faces the entity from there.
func (d *driver) beside(e *sim.Entity, gapM float32) (feet geom.Vec3, yaw geom.Angle) {
	box, pose := d.world.Bounds(e), e.Pose()
	local := geom.V(box.Max.X+gapM, box.Min.Y, 0)
	if box.Max.Z < box.Max.X {
		local = geom.V(0, box.Min.Y, box.Max.Z+gapM)
	}
	feet = pose.World(local)
	yaw, _ = geom.Aim(e.Position.Sub(feet))
	return feet, yaw
}

func (d *driver) climb(slot int) {
	if ladders := d.world.Level().Fixtures().Ladders; len(ladders) > 0 {
		l := &ladders[d.random.Below(len(ladders))]
		d.teleport(slot, l.Foot.AddScaled(geom.Direction(l.Yaw, 0), -0.6).Raised(0.1), l.Yaw,
			heldInput{second + d.random.Below(3*second), sim.Input{Forward: sim.MaxAxis}},
			heldInput{second / 3, sim.Input{Forward: -sim.MaxAxis, Right: sim.MaxAxis / 2}},
			heldInput{second / 3, sim.Input{Buttons: sim.Jump}})
	}
}

func (d *driver) rideMover(slot int) {
	if e := d.anyEntity(sim.Mover); e != nil {
		d.teleport(slot, e.Position.Raised(d.world.Bounds(e).Max.Y+0.1), d.random.Angle(), heldInput{3 * second, sim.Input{}})
		d.addCommand(sim.Command{Kind: sim.Switch, Entity: e.ID, Open: !e.Open})
	}
}

// useMover has a player switch a mover, and walk into its way.
func (d *driver) useMover(slot int) {
	if e := d.anyEntity(sim.Mover); e != nil {
		feet, yaw := d.beside(e, 0.6)
		d.teleport(slot, feet.Raised(0.1), yaw, heldInput{5, sim.Input{Buttons: sim.Use}}, heldInput{2 * second, sim.Input{Forward: sim.MaxAxis / 2}})
	}
}

func (d *driver) enterTrigger(slot int) {
	if triggers := d.world.Level().Fixtures().Triggers; len(triggers) > 0 {
		d.teleport(slot, triggers[d.random.Below(len(triggers))].Center, d.random.Angle())
	}
}

// sprint has a player jump twice and run back and forth, which is what a game's double jump and stamina wait for.
func (d *driver) sprint(slot int) {
	out := sim.Input{Forward: sim.MaxAxis, Buttons: sim.Sprint, Yaw: d.random.Angle()}
	back := out
	back.Yaw += geom.HalfTurn
	rest, jump := heldInput{10, sim.Input{}}, heldInput{2, sim.Input{Buttons: sim.Jump}}
	d.slots[slot].script = []heldInput{rest, jump, rest, jump, {second, out}, {second, back}}
}

// swim drops a player into water, where they dive, and then head for a bank.
func (d *driver) swim(slot int) {
	if waters := d.world.Level().Fixtures().Waters; len(waters) > 0 {
		water := &waters[d.random.Below(len(waters))]
		d.teleport(slot, water.Center.Raised(water.Half.Y), d.random.Angle(),
			heldInput{2 * second, sim.Input{Forward: sim.MaxAxis, Pitch: geom.Degrees(-45)}},
			heldInput{5 * second, sim.Input{Forward: sim.MaxAxis, Buttons: sim.Jump}})
	}
}

// drive has two players enter a vehicle. The second becomes a passenger if the driver is of the same team.
func (d *driver) drive(slot int) {
	if e := d.anyEntity(sim.Vehicle); e != nil {
		for range 2 {
			feet, yaw := d.beside(e, 0.6)
			d.teleport(slot, feet, yaw, d.driveScript(int8(d.random.Below(2*sim.MaxAxis)-sim.MaxAxis))...)
			slot, _ = d.pickPlayer()
		}
	}
}

func (d *driver) driveScript(steer int8) []heldInput {
	return []heldInput{
		{2, sim.Input{}}, {2, sim.Input{Buttons: sim.Use}},
		{3 * second, sim.Input{Forward: sim.MaxAxis, Right: steer}},
		{second / 2, sim.Input{Buttons: sim.Jump | sim.Fire}},
		{second, sim.Input{Forward: -sim.MaxAxis, Right: -steer}},
		{2, sim.Input{Buttons: sim.Use}},
	}
}

// crash creates a vehicle and drives it at another, unless too many have been created already.
func (d *driver) crash(slot int) {
	const runUpM, mostPlaced = 14, 8
	placed := 0
	for i := range d.frame.Entities {
		if e := &d.frame.Entities[i]; e.Kind == sim.Vehicle && e.Fixture == 0 {
			placed++
		}
	}
	target := d.frame.Players[slot].Feet
	if e := d.anyEntity(sim.Vehicle); e != nil {
		target = e.Position
	}
	yaw := d.random.Angle()
	kinds := len(d.world.Rules().Vehicles)
	if start, ok := d.ground(target.AddScaled(geom.Direction(yaw, 0), -runUpM)); ok && placed < mostPlaced && kinds > 0 {
		variant := uint8(d.random.Below(kinds))
		d.addCommand(sim.Command{Kind: sim.Place, What: sim.Vehicle, Variant: variant, Feet: start, Yaw: yaw})
		d.teleport(slot, start.AddScaled(geom.Direction(yaw+geom.QuarterTurn, 0), 1.9).Raised(0.3), yaw, d.driveScript(0)...)
	}
}

// fireSalvo fires a salvo of every kind of projectile at something that can break.
func (d *driver) fireSalvo(slot int) {
	const salvo, speedMps = 4, 25
	e := d.anyEntity([]sim.EntityKind{sim.Destructible, sim.Vehicle, sim.Buildable}[d.random.Below(3)])
	kinds := len(d.world.Rules().Projectiles)
	for i := 0; i < salvo && e != nil && kinds > 0; i++ {
		from, _ := d.beside(e, d.random.Between(1, 3))
		from = from.Raised(d.random.Between(1, 2))
		d.addCommand(sim.Command{
			Kind: sim.Place, What: sim.Projectile, Variant: uint8(i % kinds), Player: d.id(slot), Team: d.teamOf(slot),
			Feet: from, Velocity: e.Position.Sub(from).Unit().Scale(speedMps),
		})
	}
}

// fall drops a player from a height that may hurt or kill, or now and then out of the world.
func (d *driver) fall(slot int) {
	feet := d.frame.Players[slot].Feet.Raised(d.random.Between(3, 16))
	if d.random.Below(4) == 0 {
		feet.Y = d.world.Level().Bounds().Min.Y - 5
	}
	d.teleport(slot, feet, d.random.Angle())
}

// randomButtons gives a player random inputs, so that a new button is covered before bots learn to use it.
func (d *driver) randomButtons(slot int) {
	script := make([]heldInput, 6)
	for i := range script {
		bits := d.random.Uint64()
		script[i] = heldInput{1 + d.random.Below(second), sim.Input{
			Buttons: sim.Buttons(d.random.Uint64()) & d.world.Buttons(), Right: int8(bits), Forward: int8(bits >> 8),
			Yaw: d.random.Angle(), Pitch: d.random.Angle(), Slot: uint8(d.random.Below(4)), Axes: d.randomAxes(),
		}}
	}
	d.slots[slot].script = script
}

// tryWeapons gives out each loadout in turn, and fires its weapons starting with the last, which bots use least.
func (d *driver) tryWeapons(slot int) {
	r, p := d.world.Rules(), &d.frame.Players[slot]
	loadout := d.loadouts % len(r.Loadouts)
	d.loadouts++
	d.addCommand(sim.Command{Kind: sim.Spawn, Player: d.id(slot), Variant: uint8(loadout), Feet: p.Feet, Yaw: p.Yaw})
	a := &d.slots[slot]
	for weapon := range slices.Backward(r.Loadouts[loadout].Weapons) {
		draw := sim.Input{Slot: uint8(weapon), Yaw: d.random.Angle(), Buttons: sim.Aim}
		fire := draw
		fire.Buttons |= sim.Fire
		a.script = append(a.script, heldInput{second + 5, draw}, heldInput{second / 4, fire})
	}
}

func (d *driver) placeBuildable(slot int) {
	yaw := d.random.Angle()
	kinds := len(d.world.Rules().Buildables)
	if feet, ok := d.ground(d.frame.Players[slot].Feet.AddScaled(geom.Direction(yaw, 0), 3)); ok && kinds > 0 {
		variant := uint8(d.random.Below(kinds))
		d.addCommand(sim.Command{Kind: sim.Place, What: sim.Buildable, Variant: variant, Player: d.id(slot), Team: d.teamOf(slot), Feet: feet, Yaw: yaw})
	}
}

// remove removes a random entity, but not one of the map's own, which would not come back.
func (d *driver) remove(int) {
	if e := d.anyEntity([]sim.EntityKind{sim.Projectile, sim.Vehicle, sim.Buildable}[d.random.Below(3)]); e != nil && e.Fixture == 0 {
		d.addCommand(sim.Command{Kind: sim.Remove, Entity: e.ID})
	}
}

// modeCommands does what a game mode would: it damages a player, and moves another to another team.
func (d *driver) modeCommands(slot int) {
	if other, ok := d.pickPlayer(); ok {
		d.addCommand(sim.Command{Kind: sim.Damage, Entity: d.id(slot), Player: d.id(other), Amount: uint16(1 + d.random.Below(150))})
		d.addCommand(sim.Command{Kind: sim.Enlist, Player: d.id(other), Team: d.firstTeam(other + 1)})
	}
}

// leave frees a slot, which a newcomer takes on the next tick.
func (d *driver) leave(slot int) { d.addCommand(sim.Command{Kind: sim.Leave, Player: d.id(slot)}) }

// spawnAtBuilt starts a new life beside something that was built.
func (d *driver) spawnAtBuilt(slot int) {
	if e := d.anyEntity(sim.Buildable); e != nil {
		if feet, ok := d.world.SpawnBeside(e, d.random.Angle()); ok {
			d.addCommand(sim.Command{Kind: sim.Spawn, Player: d.id(slot), Feet: feet})
		}
	}
}
