package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim/decl"
)

// A turret's guns keep their ammunition and timers in the vehicle. The one that the gunner has selected is lent to
// their GunSlot, where the code of every other weapon runs it, and is put back when they select another or leave.

// GunSlot is the Slot of a player who works a turret.
const GunSlot = rules.MaxSlots

// OnGun reports whether the weapon that the player fires is one of their vehicle's.
func (p *Player) OnGun() bool { return p.Slot == GunSlot }

type gunType struct {
	*weapon
	// number is its place among all the guns of its vehicle.
	number int
	// breech is where its rounds start, and middle the centre of its barrel. Both are in the gun's space.
	breech, middle geom.Vec3
	// barrel is nil if nothing can hit it.
	barrel *solid.Hull
}

func newGunType(gun rules.Gun, number int, barrelRadiusM float32, fires *weapon) gunType {
	g := gunType{weapon: fires, number: number, breech: geom.V(gun.Muzzle.X, gun.Muzzle.Y, 0)}
	g.middle = g.breech.Lerp(gun.Muzzle, 0.5)
	if barrelRadiusM > 0 && gun.Muzzle.Z < 0 {
		g.barrel = solid.NewBox(geom.V(barrelRadiusM, barrelRadiusM, -g.middle.Z))
	}
	return g
}

// A storedGun is the ammunition and the timers of a gun that no one has selected.
type storedGun struct {
	rounds                            uint8
	spare, reloadTicks, cooldownTicks uint16
}

// wordsPerGun is how many of a vehicle's Words hold each storedGun. They follow those of its turretAims.
const wordsPerGun = 2

// This fails to compile if the Words are too few.
const _ = uint(decl.EntityWords - rules.MaxTurrets - wordsPerGun*rules.MaxGuns)

// state reads the gun's state. The ammunition is stored as an exclusive or with a full load, so that zeros, which a new
// vehicle has and other clients see, mean a gun that is full and ready.
func (g *gunType) state(e *Entity) storedGun {
	words := e.Words[rules.MaxTurrets+wordsPerGun*g.number:]
	return storedGun{uint8(words[0]) ^ uint8(g.Magazine), uint16(words[0]>>8) ^ uint16(g.SpareRounds), uint16(words[1]), uint16(words[1] >> 16)}
}

func (g *gunType) setState(e *Entity, s storedGun) {
	words := e.Words[rules.MaxTurrets+wordsPerGun*g.number:]
	words[0] = uint32(s.rounds^uint8(g.Magazine)) | uint32(s.spare^uint16(g.SpareRounds))<<8
	words[1] = uint32(s.reloadTicks) | uint32(s.cooldownTicks)<<16
}

// rearm fills every gun of a vehicle that has no one aboard.
func (e *Entity) rearm() { clear(e.Words[rules.MaxTurrets:]) }

// selected returns the turret's gun that a player has in their GunSlot, or nil.
func (t *turretType) selected(p *Player) *gunType {
	for i := range t.guns {
		if p.OnGun() && t.guns[i].index+1 == int(p.InHand) {
			return &t.guns[i]
		}
	}
	return nil
}

// manTurret gives a player who has just sat down the gun that their input's slot names, or else the first.
func (w *World) manTurret(slot int, e *Entity, t *turretType) {
	p := &w.frame.Players[slot]
	p.followTurret(e, t, new(w.seenHull(slot, e)))
	// The player's own cooldown passes to the guns, and comes back from them, so sitting down does not shorten it.
	for i := range t.guns {
		state := t.guns[i].state(e)
		state.cooldownTicks = max(state.cooldownTicks, p.CooldownTicks)
		t.guns[i].setState(e, state)
	}
	wanted := int(w.actions[slot].input.Slot)
	if wanted >= len(t.guns) {
		wanted = 0
	}
	w.selectGun(p, e, &t.guns[wanted])
}

// leaveTurret puts back a player's gun, if they have one, and draws the first of their own weapons. The vehicle may be
// nil.
func (w *World) leaveTurret(p *Player, e *Entity) {
	if !p.OnGun() {
		return
	}
	if t := w.turretOf(e, p.Seat); t != nil {
		t.putBack(p, e)
	}
	p.Rounds[GunSlot] = 0
	p.Spare[GunSlot] = 0
	p.GunYaw = 0
	p.GunPitch = 0
	w.draw(p, w.firstOwnSlot(p))
}

func (w *World) selectGun(p *Player, e *Entity, g *gunType) {
	state := g.state(e)
	w.draw(p, w.firstOwnSlot(p)) // ends all that the last weapon was doing
	p.Slot = GunSlot
	p.InHand = uint8(g.index + 1)
	p.Rounds[GunSlot] = state.rounds
	p.Spare[GunSlot] = state.spare
	p.ReloadTicks = state.reloadTicks
	p.CooldownTicks = max(state.cooldownTicks, g.drawTicks)
}

// putBack stores the state of a player's selected gun in the vehicle. An empty gun starts to reload.
func (t *turretType) putBack(p *Player, e *Entity) {
	g := t.selected(p)
	if g == nil {
		return
	}
	state := storedGun{p.Rounds[GunSlot], p.Spare[GunSlot], p.ReloadTicks, p.CooldownTicks}
	if state.rounds == 0 && state.reloadTicks == 0 && (state.spare > 0 || g.EndlessAmmo) {
		state.reloadTicks = g.reloadTicks
	}
	g.setState(e, state)
}

// workGuns selects the gun that a gunner asks for, and runs the timers of the turret's others. A reload's last tick
// waits until the gun is selected again. With no gunner the timers stand still.
func (w *World) workGuns(p *Player, e *Entity, t *turretType, wanted uint8) {
	selected := t.selected(p)
	for i := range t.guns {
		if g := &t.guns[i]; g != selected {
			state := g.state(e)
			state.cooldownTicks = max(state.cooldownTicks, 1) - 1
			if state.reloadTicks > 1 {
				state.reloadTicks--
			}
			g.setState(e, state)
		}
	}
	if int(wanted) < len(t.guns) && &t.guns[wanted] != selected {
		t.putBack(p, e)
		w.selectGun(p, e, &t.guns[wanted])
	}
}

// breech returns where the rounds of a gunner's selected gun start, with the vehicle at the pose that they saw. That
// is the near end of the barrel, so a round meets any wall that the barrel sticks through. If a wall lies between the
// breech and the gunner's real eye, it is that eye.
func (w *World) breech(p *Player, seen *Entity, walls wallTest) geom.Vec3 {
	eye := w.Eye(p)
	t := w.turretOf(seen, p.Seat)
	if t == nil || t.selected(p) == nil {
		return eye
	}
	hull, offset := seen.Pose(), t.selected(p).breech
	ahead := geom.Direction(p.GunYaw, p.GunPitch)
	right := ahead.Cross(hull.Y).Unit()
	from := hull.World(t.Pivot).AddScaled(right, offset.X).AddScaled(right.Cross(ahead), offset.Y)
	if w.wallBetween(eye, from, walls) {
		return eye
	}
	return from
}
