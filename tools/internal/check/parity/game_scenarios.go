package parity

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// gameScenarios use what a game declares, and what a mode can order, with no knowledge of either. They are as
// scenarios.
var gameScenarios = []func(d *driver, slot int){
	(*driver).tryButton, (*driver).placeKind, (*driver).healAndPush, (*driver).giveWeapon,
	(*driver).tryButton, (*driver).placeKind, (*driver).approachKind, (*driver).setState, (*driver).judgeDamage, (*driver).goSolo,
}

// addGameInput holds some of the game's buttons and axes, and changes them about twice a second.
func (d *driver) addGameInput(a *driverPlayer, in *sim.Input) {
	if d.random.Below(second/2) == 0 {
		a.gameInput.Buttons = 0
		for i := range d.world.Declaration().Buttons {
			if d.random.Below(6) == 0 {
				a.gameInput.Buttons |= 1 << (decl.FirstButtonBit + i)
			}
		}
		a.gameInput.Axes = d.randomAxes()
	}
	in.Buttons |= a.gameInput.Buttons
	in.Axes = a.gameInput.Axes
}

func (d *driver) randomAxes() (axes [decl.MaxAxes]int8) {
	for i := range d.world.Declaration().Axes {
		axes[i] = int8(d.random.Uint64())
	}
	return axes
}

// tryButton has a player press each of the game's buttons in turn, within reach of another who stands still.
func (d *driver) tryButton(slot int) {
	count := len(d.world.Declaration().Buttons)
	other, ok := d.pickPlayer()
	if count == 0 || !ok || other == slot {
		return
	}
	yaw := d.random.Angle()
	if feet, ok := d.ground(d.frame.Players[other].Feet.AddScaled(geom.Direction(yaw, 0), -d.random.Between(1, 2))); ok {
		press := sim.Input{Buttons: 1 << (decl.FirstButtonBit + d.buttons%count), Axes: d.randomAxes()}
		d.buttons++
		d.slots[other].script = []heldInput{{second, sim.Input{}}}
		d.teleport(slot, feet, yaw, heldInput{second / 3, sim.Input{}}, heldInput{1 + d.random.Below(second), press}, heldInput{second / 3, sim.Input{}})
	}
}

// nextKind returns each of the game's kinds of entity in turn. Every game has at least the kind of the buildables.
func (d *driver) nextKind() (sim.EntityKind, *decl.Kind) {
	for kinds := d.world.Declaration().Kinds; ; {
		d.kinds++
		if kind := &kinds[d.kinds%len(kinds)]; kind.Exists() && !kind.Engine {
			return sim.EntityKind(d.kinds % len(kinds)), kind
		}
	}
}

// placeKind puts an entity of one of the game's kinds near a player, at times with a field as another such entity has
// it.
func (d *driver) placeKind(slot int) {
	number, kind := d.nextKind()
	yaw := d.random.Angle()
	feet, ok := d.ground(d.frame.Players[slot].Feet.AddScaled(geom.Direction(yaw, 0), 3))
	if !ok {
		feet = d.frame.Players[slot].Feet
	}
	if len(kind.Variants) == 0 {
		return
	}
	d.addCommand(sim.Command{
		Kind: sim.Place, What: number, Variant: uint8(d.random.Below(len(kind.Variants))), Player: d.id(slot), Team: d.teamOf(slot),
		Feet: feet, Yaw: yaw, Velocity: geom.Direction(yaw, 0).Scale(3).Raised(4),
	})
	if model := d.anyEntity(number); model != nil {
		d.setField(sim.LastPlaced, &kind.State, model.Words[:])
	}
}

// approachKind has a player walk into an entity of any of the game's kinds, or shoot at it.
func (d *driver) approachKind(slot int) {
	e := d.anyEntity(sim.EntityKind(d.random.Below(len(d.world.Declaration().Kinds))))
	if e == nil || d.world.Variant(e) == nil {
		return
	}
	feet, yaw := d.beside(e, 2)
	_, pitch := geom.Aim(e.Position.Sub(d.world.Eye(&sim.Player{Feet: feet, HeightCm: d.frame.Players[slot].HeightCm})))
	in := sim.Input{Forward: sim.MaxAxis / 2}
	if d.random.Below(2) == 0 {
		in = sim.Input{Buttons: sim.Fire, Pitch: pitch}
	}
	d.teleport(slot, feet.Raised(0.1), yaw, heldInput{second, in})
}

// setState gives a player one field as another has it, and resets one of the match. Random bits would not do, as a
// game's hooks need not work with a value that they never make.
func (d *driver) setState(slot int) {
	declared := d.world.Declaration()
	if other, ok := d.pickPlayer(); ok {
		d.setField(d.id(slot), &declared.Player, d.frame.Players[other].Words[:])
	}
	d.setField(0, &declared.Match, declared.Match.Initial)
}

func (d *driver) setField(target sim.ID, l *decl.Layout, words []uint32) {
	if len(l.Fields) > 0 {
		d.commands = sim.AppendSet(d.commands, target, &l.Fields[d.random.Below(len(l.Fields))], words)
	}
}

// healAndPush does both to a player and to an entity.
func (d *driver) healAndPush(slot int) {
	targets := []sim.ID{d.id(slot)}
	if entities := d.frame.Entities; len(entities) > 0 {
		targets = append(targets, entities[d.random.Below(len(entities))].ID)
	}
	for _, target := range targets {
		push := geom.Direction(d.random.Angle(), 0).Scale(d.random.Between(1, 8)).Raised(d.random.Between(0, 6))
		d.addCommand(sim.Command{Kind: sim.Heal, Entity: target, Amount: uint16(1 + d.random.Below(100))})
		d.addCommand(sim.Command{Kind: sim.Push, Entity: target, Velocity: push})
	}
}

// giveWeapon gives a player any weapon, which they fire. It also empties another slot, and sets and adds to ammunition.
func (d *driver) giveWeapon(slot int) {
	id, into := d.id(slot), uint8(d.random.Below(rules.MaxSlots))
	d.addCommand(sim.Command{Kind: sim.Give, Player: id, Slot: into, Variant: uint8(d.random.Below(len(d.world.Rules().Weapons)))})
	d.addCommand(sim.Command{Kind: sim.Give, Player: id, Slot: (into + 1) % rules.MaxSlots, Variant: sim.NoWeapon})
	d.addCommand(sim.Command{Kind: sim.Load, Player: id, Slot: into, Value: uint32(d.random.Below(40)), Amount: uint16(d.random.Below(300))})
	d.addCommand(sim.Command{Kind: sim.Supply, Player: id, Slot: into, Amount: uint16(1 + d.random.Below(60))})
	draw := sim.Input{Slot: into, Yaw: d.frame.Players[slot].Yaw}
	fire := draw
	fire.Buttons = sim.Fire
	d.slots[slot].script = []heldInput{{second, draw}, {second / 4, fire}}
}

// judgeDamage orders a damage, and changes or cancels the tick's first as a mode's say would.
func (d *driver) judgeDamage(slot int) {
	d.addCommand(sim.Command{Kind: sim.Damage, Entity: d.id(slot), Amount: 40})
	d.addCommand(sim.Command{Kind: sim.Verdict, Amount: uint16(10 * d.random.Below(3))})
}

// goSolo makes a player everyone's enemy, as all are in a free-for-all.
func (d *driver) goSolo(slot int) {
	d.addCommand(sim.Command{Kind: sim.Enlist, Player: d.id(slot), Team: sim.Solo})
}
