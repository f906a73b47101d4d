package playback

import (
	"math"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/drawn"
)

// A blend is a time between two snapshots.
type blend struct {
	share float32
	// perSecond is the factor that turns a change between the two snapshots into a rate.
	perSecond float32
}

func (b blend) move(from, to replay.Point) (position, velocity geom.Vec3) {
	return from.Metres().Lerp(to.Metres(), b.share), to.Metres().Sub(from.Metres()).Scale(b.perSecond)
}

func (b blend) aimTurrets(e *sim.Entity, from, to *replay.Entity) {
	for i := range rules.MaxTurrets {
		yaw, pitch := from.TurretAim(i)
		nextYaw, nextPitch := to.TurretAim(i)
		e.SetTurretAim(i, yaw.Lerp(nextYaw, b.share), pitch.Lerp(nextPitch, b.share))
	}
}

func (p *Playback) draw() {
	older, newer := p.cursor.Snapshots()
	var b blend
	if span := float32(newer.Tick - older.Tick); span > 0 {
		b = blend{float32(p.tick-float64(older.Tick)) / span, float32(p.file.TickRate) / span}
	}
	p.frame.Words = older.Words
	p.file.Declaration.Match.Blend(p.frame.Words[:], newer.Words[:], b.share)
	p.drawPlayers(older.Players, newer.Players, b)
	p.drawEntities(older.Entities, newer.Entities, b)
	if gun, ok := drawn.GunOf(&p.frame, &p.frame.Self); ok {
		p.frame.Muzzle = sim.Muzzle{From: gun.Muzzle, Direction: gun.Direction}
	}
}

func (p *Playback) drawPlayers(older, newer []replay.Player, b blend) {
	f := &p.frame
	f.Others = f.Others[:0]
	f.Markers = f.Markers[:0]
	f.ID = Spectator
	f.Local = sim.Player{}
	f.Eye = geom.Vec3{}
	f.Weapon = rules.Weapon{AimZoom: 1}
	f.Aimed = 0
	f.Self = client.Other{ID: Spectator, Weapon: &f.Weapon, Alive: true, State: sim.Player{Health: 1}}
	for i := range older {
		from, to := &older[i], &older[i]
		for len(newer) > 0 && newer[0].ID.Slot() < from.ID.Slot() {
			newer = newer[1:]
		}
		if len(newer) > 0 && newer[0].ID == from.ID && newer[0].State.Life == from.State.Life {
			to = &newer[0]
		}
		if p.roster[from.ID.Slot()].ID != from.ID {
			continue
		}
		state := from.State
		state.AimTicks = uint16(from.Aimed)
		state.InHand = from.Weapon + 1
		p.file.Declaration.Player.Blend(state.Words[:], to.State.Words[:], b.share)
		o := client.NewOther(from.ID, &state, &f.Rules.Weapons[from.Weapon])
		yaw, pitch := from.Aim()
		nextYaw, nextPitch := to.Aim()
		o.Yaw = yaw.Lerp(nextYaw, b.share) + o.BodyTurn
		o.Lean = int8(float32(o.Lean) + (float32(to.State.Lean)-float32(o.Lean))*b.share)
		o.Pitch = pitch.Lerp(nextPitch, b.share)
		o.Feet, o.Velocity = b.move(from.Feet, to.Feet)
		if o.ID == p.followed {
			p.drawFollowed(o, from, to, b)
		} else if from.State.Life != 0 || o.Alive { // a player who has never spawned has no position
			f.Others = append(f.Others, o)
		}
	}
	for _, o := range f.Others {
		if o.Team.Allied(f.Self.Team) {
			f.Markers = append(f.Markers, client.Marker{ID: o.ID, Feet: o.Feet, Yaw: o.Yaw, Alive: o.Alive})
		}
	}
	f.Confirmed = f.Local
}

func (p *Playback) drawFollowed(o client.Other, from, to *replay.Player, b blend) {
	f := &p.frame
	between := func(a, z float32) float32 { return a + (z-a)*b.share }
	f.ID = o.ID
	f.Self = o
	f.Self.Yaw -= o.BodyTurn
	f.Self.BodyTurn = 0
	f.Weapon = *o.Weapon
	f.Eye = o.Feet.Raised(between(float32(from.EyeCm), float32(to.EyeCm)) / float32(geom.Centimetres))
	f.Eye = f.Eye.Add(f.World.LeanOffset(o.Yaw-o.BodyTurn, from.State.Lean).Lerp(f.World.LeanOffset(o.Yaw-o.BodyTurn, to.State.Lean), b.share))
	f.Muzzle = sim.Muzzle{From: f.Eye, Direction: geom.Direction(f.Self.Yaw, o.Pitch)}
	f.Aimed = between(float32(from.Aimed), float32(to.Aimed)) / math.MaxUint8
	f.Local = sim.Player{
		Feet: o.Feet, Team: o.Team, Health: from.State.Health, Loadout: from.State.Loadout, Slot: min(from.State.Slot, sim.GunSlot),
		InHand: o.State.InHand, Words: o.State.Words,
	}
	// A replay has only the weapon in hand, which a mode may have given in place of the loadout's.
	if !f.Local.OnGun() {
		f.Local.Given[f.Local.Slot] = f.Local.InHand
	}
	f.Local.Rounds[f.Local.Slot] = from.Rounds
	f.Local.Spare[f.Local.Slot] = from.Spare
}

func (p *Playback) drawEntities(older, newer []replay.Entity, b blend) {
	f := &p.frame
	f.Entities = f.Entities[:0]
	f.Bounds = f.Bounds[:0]
	for i := range older {
		from := &older[i]
		bounds, known := p.boundsOf(from)
		if !known {
			continue
		}
		e := sim.Entity{
			ID: from.ID, Owner: from.Owner, Kind: from.Kind, Variant: from.Variant, Fixture: from.Fixture, Team: from.Team,
			Health: from.Health, Open: from.Open, Position: from.Position.Metres(), Rotation: from.Rotation(), Words: from.Words,
			Throttle: from.Throttle, Seats: from.Seats, Timer: from.SmokeTicks,
		}
		to := from
		for len(newer) > 0 && newer[0].ID.Slot() < from.ID.Slot() {
			newer = newer[1:]
		}
		if len(newer) > 0 && newer[0].ID == from.ID {
			to = &newer[0]
			e.Position, e.Velocity = b.move(from.Position, to.Position)
			p.file.Declaration.Kinds[e.Kind].State.Blend(e.Words[:], newer[0].Words[:], b.share)
			if from.Quaternion != newer[0].Quaternion {
				e.Rotation = e.Rotation.Lerp(newer[0].Rotation(), b.share)
			}
		}
		if e.Kind == sim.Vehicle {
			b.aimTurrets(&e, from, to)
		}
		f.Entities = append(f.Entities, e)
		f.Bounds = append(f.Bounds, bounds)
	}
}

// boundsOf reports false for an entity of a later version's kind, or one whose index is out of range.
func (p *Playback) boundsOf(e *replay.Entity) (_ geom.Box, known bool) {
	around := func(half geom.Vec3) geom.Box { return geom.Box{Min: half.Scale(-1), Max: half} }
	kinds := p.file.Declaration.Kinds
	switch fixtures, variants := p.file.level.Fixtures(), p.file.Catalog.Variants(e.Kind); {
	case int(e.Kind) < len(kinds) && int(e.Variant) < len(kinds[e.Kind].Variants):
		return around(kinds[e.Kind].Variants[e.Variant].SizeM.Scale(0.5)), true
	case e.Kind == sim.Mover && int(e.Fixture) < len(fixtures.Movers):
		return around(fixtures.Movers[e.Fixture].Half), true
	case e.Kind == sim.Destructible && int(e.Fixture) < len(fixtures.Destructibles):
		return around(fixtures.Destructibles[e.Fixture].Half), true
	case int(e.Variant) < len(variants):
		return variants[e.Variant].Bounds, true
	}
	return geom.Box{}, false
}
