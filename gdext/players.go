package main

import (
	"math"
	"slices"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/godot"
	"github.com/salient-net/salient/gdext/internal/link"
)

// setInput takes move as Input.get_vector gives it, with forward as negative Y.
func (c *salientLink) setInput(move godot.Vector2, yaw, pitch float64, buttons sim.Buttons, slot int) {
	if c.link != nil {
		c.link.SetControls(client.Controls{
			Right: move.X, Forward: -move.Y, Buttons: buttons, Slot: slot,
			// An Angle wraps, so a pitch far past straight up would come back as down.
			Yaw: geom.Radians(yaw), Pitch: geom.Radians(min(max(pitch, -math.Pi/2), math.Pi/2)),
		})
	}
}

// rotation returns an aim as a Node3D's rotation.
func rotation(yaw, pitch geom.Angle) godot.Vector3 {
	return godot.Vector3{X: float32(pitch.Radians()), Y: float32(yaw.Radians())}
}

// A table is the players in view, as client/player_table.gd reads it: a row for each, and the
// columns one after another. The local player is always row 0, and is all zero outside a match.
// Its slices are reused, as a frame's crossings and allocations are most of what it costs.
type table struct {
	// ids has the columns id and vehicle.
	ids []int64
	// numbers has team, flags, stance, seat, and the weapon's index in the rules or -1.
	numbers []int32
	// vectors has position, velocity, the body's facing with the aim's pitch, and the body's turn from the aim
	// and the distance of a wall as one. Then come the local player's eye, their recoil, and
	// their zoom, spread and aim progress as one.
	vectors []godot.Vector3
}

func (t *table) fill(f *link.Frame) {
	n := 1 + len(f.Others)
	t.ids = sized(t.ids, 2*n)
	t.numbers = sized(t.numbers, 5*n)
	t.vectors = sized(t.vectors, 4*n)
	for row := range n {
		o := &f.Self
		if row > 0 {
			o = &f.Others[row-1]
		}
		t.ids[row] = int64(o.ID)
		t.ids[n+row] = int64(o.Vehicle)
		for column, number := range [...]int32{int32(o.Team), int32(flagsOf(o)), int32(o.Stance), int32(o.Seat), weaponIndex(&f.Rules, o.Weapon)} {
			t.numbers[column*n+row] = number
		}
		t.vectors[row] = godot.Vector3(o.Feet)
		t.vectors[n+row] = godot.Vector3(o.Velocity)
		t.vectors[2*n+row] = rotation(o.Yaw, o.Pitch)
		t.vectors[3*n+row] = godot.Vector3{X: float32(o.BodyTurn.Radians()), Y: o.WallDistanceM}
	}
	sights := godot.Vector3{X: 1 + (f.Weapon.AimZoom-1)*f.Aimed, Y: f.SpreadDeg * math.Pi / 180, Z: f.Aimed}
	t.vectors = append(t.vectors, godot.Vector3(f.Eye), rotation(f.Local.RecoilYaw, f.Local.RecoilPitch), sights)
}

func sized[T any](items []T, length int) []T { return slices.Grow(items[:0], length)[:length] }

type playerFlags int32

const (
	alive playerFlags = 1 << iota
	onFloor
	sprinting
	reloading
	aiming
	onLadder
)

func flagsOf(o *client.Other) playerFlags {
	return alive.when(o.Alive) | onFloor.when(o.Grounded) | sprinting.when(o.Sprinting) | reloading.when(o.Reloading) |
		aiming.when(o.Aiming) | onLadder.when(o.Climbing)
}

func (f playerFlags) when(set bool) playerFlags {
	if set {
		return f
	}
	return 0
}

func (c *salientLink) setOthers(mode client.Mode) error {
	if c.link == nil {
		return client.ErrNotPlaying
	}
	return c.link.Send(func(s *client.Session) error { return s.SetOthers(mode) })
}

// markers returns the ids, the feet and the yaws of the living teammates.
func (c *salientLink) markers() godot.Array {
	var ids []int64
	var feet []godot.Vector3
	var yaws []float32
	for _, m := range c.frame.Markers {
		if m.Alive && m.ID != c.frame.ID {
			ids = append(ids, int64(m.ID))
			feet = append(feet, godot.Vector3(m.Feet))
			yaws = append(yaws, float32(m.Yaw.Radians()))
		}
	}
	return godot.Array{ids, feet, yaws}
}

// memberField makes a method that returns one field of whoever has an id; zero if no one.
func memberField[T any](field func(client.Member) T) func(*salientLink, sim.ID) T {
	return func(c *salientLink, id sim.ID) T {
		if c.link == nil {
			return field(c.replay.Member(id))
		}
		return field(c.link.Member(id))
	}
}
