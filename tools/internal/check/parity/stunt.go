package parity

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

const (
	// stuntTicks has a tenth or so of a full match busy with stunts at any time.
	stuntTicks = 15
	second     = sim.TickRate
)

// stunts are what bots do too seldom for a short trace. Each takes the slot of a free player, and
// does nothing on a map that lacks what it needs.
var stunts = []func(d *director, slot int){
	(*director).climb, (*director).rideMover, (*director).useMover, (*director).enterTrigger,
	(*director).drive, (*director).crash, (*director).shell, (*director).fall,
	(*director).mash, (*director).tryWeapons, (*director).furnish, (*director).remove, (*director).referee,
	(*director).leave, (*director).spawnAtBuilt,
}

// stage begins the next stunt.
func (d *director) stage() {
	if slot, ok := d.anyone(); ok {
		stunts[d.stunts%len(stunts)](d, slot)
		d.stunts++
	}
}

// send teleports a player, and gives them a script whose yaws are relative to where they then face.
func (d *director) send(slot int, feet geom.Vec3, yaw geom.Angle, script ...cue) {
	d.order(sim.Command{Kind: sim.Teleport, Player: d.id(slot), Feet: feet, Yaw: yaw})
	for i := range script {
		script[i].input.Yaw += yaw
	}
	d.actors[slot].script = script
}

// anyEntity picks an entity of a kind, or returns nil.
func (d *director) anyEntity(kind sim.EntityKind) *sim.Entity {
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

// beside returns a place at a distance from an entity's side, and the yaw that faces it from there.
func (d *director) beside(e *sim.Entity, gapM float32) (feet geom.Vec3, yaw geom.Angle) {
	box, pose := d.world.Bounds(e), e.Pose()
	local := geom.V(box.Max.X+gapM, box.Min.Y, 0)
	if box.Max.Z < box.Max.X {
		local = geom.V(0, box.Min.Y, box.Max.Z+gapM)
	}
	feet = pose.World(local)
	yaw, _ = geom.Aim(e.Position.Sub(feet))
	return feet, yaw
}

func (d *director) climb(slot int) {
	if ladders := d.world.Level().Fixtures().Ladders; len(ladders) > 0 {
		l := &ladders[d.random.Below(len(ladders))]
		d.send(slot, l.Foot.AddScaled(geom.Direction(l.Yaw, 0), -0.6).Raised(0.1), l.Yaw,
			cue{second + d.random.Below(3*second), sim.Input{Forward: sim.MaxAxis}},
			cue{second / 3, sim.Input{Forward: -sim.MaxAxis, Right: sim.MaxAxis / 2}},
			cue{second / 3, sim.Input{Buttons: sim.Jump}})
	}
}

func (d *director) rideMover(slot int) {
	if e := d.anyEntity(sim.Mover); e != nil {
		d.send(slot, e.Position.Raised(d.world.Bounds(e).Max.Y+0.1), d.random.Angle(), cue{3 * second, sim.Input{}})
		d.order(sim.Command{Kind: sim.Switch, Entity: e.ID, Open: !e.Open})
	}
}

// useMover also walks into the mover's way.
func (d *director) useMover(slot int) {
	if e := d.anyEntity(sim.Mover); e != nil {
		feet, yaw := d.beside(e, 0.6)
		d.send(slot, feet.Raised(0.1), yaw, cue{5, sim.Input{Buttons: sim.Use}}, cue{2 * second, sim.Input{Forward: sim.MaxAxis / 2}})
	}
}

func (d *director) enterTrigger(slot int) {
	if triggers := d.world.Level().Fixtures().Triggers; len(triggers) > 0 {
		d.send(slot, triggers[d.random.Below(len(triggers))].Center, d.random.Angle())
	}
}

// drive takes a seat, which is a passenger's if the vehicle has a driver of the same team.
func (d *director) drive(slot int) {
	if e := d.anyEntity(sim.Vehicle); e != nil {
		for range 2 {
			feet, yaw := d.beside(e, 0.6)
			d.send(slot, feet, yaw, d.joyride(int8(d.random.Below(2*sim.MaxAxis)-sim.MaxAxis))...)
			slot, _ = d.anyone()
		}
	}
}

func (d *director) joyride(steer int8) []cue {
	return []cue{
		{2, sim.Input{}}, {2, sim.Input{Buttons: sim.Use}},
		{3 * second, sim.Input{Forward: sim.MaxAxis, Right: steer}},
		{second / 2, sim.Input{Buttons: sim.Jump | sim.Fire}},
		{second, sim.Input{Forward: -sim.MaxAxis, Right: -steer}},
		{2, sim.Input{Buttons: sim.Use}},
	}
}

// crash has a new vehicle driven at another, unless there are enough about already.
func (d *director) crash(slot int) {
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
		d.order(sim.Command{Kind: sim.Place, What: sim.Vehicle, Variant: variant, Feet: start, Yaw: yaw})
		d.send(slot, start.AddScaled(geom.Direction(yaw+geom.QuarterTurn, 0), 1.9).Raised(0.3), yaw, d.joyride(0)...)
	}
}

// shell fires a salvo of every kind of projectile at something that can break.
func (d *director) shell(slot int) {
	const salvo, speedMps = 4, 25
	e := d.anyEntity([]sim.EntityKind{sim.Destructible, sim.Vehicle, sim.Buildable}[d.random.Below(3)])
	kinds := len(d.world.Rules().Projectiles)
	for i := 0; i < salvo && e != nil && kinds > 0; i++ {
		from, _ := d.beside(e, d.random.Between(1, 3))
		from = from.Raised(d.random.Between(1, 2))
		d.order(sim.Command{
			Kind: sim.Place, What: sim.Projectile, Variant: uint8(i % kinds), Player: d.id(slot), Team: teamOf(slot),
			Feet: from, Velocity: e.Position.Sub(from).Unit().Scale(speedMps),
		})
	}
}

// fall drops a player from a height that may hurt or kill, or now and then out of the world.
func (d *director) fall(slot int) {
	feet := d.frame.Players[slot].Feet.Raised(d.random.Between(3, 16))
	if d.random.Below(4) == 0 {
		feet.Y = d.world.Level().Bounds().Min.Y - 5
	}
	d.send(slot, feet, d.random.Angle())
}

// mash presses anything, as no bot would. So a new button is in the traces before bots learn it.
func (d *director) mash(slot int) {
	script := make([]cue, 6)
	for i := range script {
		bits := d.random.Uint64()
		script[i] = cue{1 + d.random.Below(second), sim.Input{
			Buttons: sim.Buttons(d.random.Uint64()) & sim.AllButtons, Right: int8(bits), Forward: int8(bits >> 8),
			Yaw: d.random.Angle(), Pitch: d.random.Angle(), Slot: uint8(d.random.Below(4)),
		}}
	}
	d.actors[slot].script = script
}

// tryWeapons deals each loadout in turn, and fires its weapons from the last, which bots use least.
func (d *director) tryWeapons(slot int) {
	r, p := d.world.Rules(), &d.frame.Players[slot]
	loadout := d.loadouts % len(r.Loadouts)
	d.loadouts++
	d.order(sim.Command{Kind: sim.Spawn, Player: d.id(slot), Variant: uint8(loadout), Feet: p.Feet, Yaw: p.Yaw})
	a := &d.actors[slot]
	for weapon := range slices.Backward(r.Loadouts[loadout].Weapons) {
		draw := sim.Input{Slot: uint8(weapon), Yaw: d.random.Angle(), Buttons: sim.Aim}
		fire := draw
		fire.Buttons |= sim.Fire
		a.script = append(a.script, cue{second + 5, draw}, cue{second / 4, fire})
	}
}

func (d *director) furnish(slot int) {
	yaw := d.random.Angle()
	kinds := len(d.world.Rules().Buildables)
	if feet, ok := d.ground(d.frame.Players[slot].Feet.AddScaled(geom.Direction(yaw, 0), 3)); ok && kinds > 0 {
		variant := uint8(d.random.Below(kinds))
		d.order(sim.Command{Kind: sim.Place, What: sim.Buildable, Variant: variant, Player: d.id(slot), Team: teamOf(slot), Feet: feet, Yaw: yaw})
	}
}

// remove spares the map's own entities, which would not come back.
func (d *director) remove(int) {
	if e := d.anyEntity([]sim.EntityKind{sim.Projectile, sim.Vehicle, sim.Buildable}[d.random.Below(3)]); e != nil && e.Fixture == 0 {
		d.order(sim.Command{Kind: sim.Remove, Entity: e.ID})
	}
}

// referee does what a mode would: it hurts a player, and moves another to the other team.
func (d *director) referee(slot int) {
	if other, ok := d.anyone(); ok {
		d.order(sim.Command{Kind: sim.Damage, Entity: d.id(slot), Player: d.id(other), Amount: uint16(1 + d.random.Below(150))})
		d.order(sim.Command{Kind: sim.Enlist, Player: d.id(other), Team: teamOf(other + 1)})
	}
}

// leave frees a slot, which a newcomer takes on the next tick.
func (d *director) leave(slot int) { d.order(sim.Command{Kind: sim.Leave, Player: d.id(slot)}) }

// spawnAtBuilt starts a new life beside something that was built.
func (d *director) spawnAtBuilt(slot int) {
	if e := d.anyEntity(sim.Buildable); e != nil {
		if feet, ok := d.world.SpawnBeside(e, d.random.Angle()); ok {
			d.order(sim.Command{Kind: sim.Spawn, Player: d.id(slot), Feet: feet})
		}
	}
}
