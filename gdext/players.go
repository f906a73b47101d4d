package main

import (
	"math"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/godot"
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

// column makes a method that returns one field of every player in view in a single crossing. The
// local player is always the first, and is all zero outside a match.
func column[T any](field func(*client.Other) T) func(*salientLink) []T {
	return func(c *salientLink) []T {
		values := make([]T, 1+len(c.frame.Others))
		values[0] = field(&c.frame.Self)
		for i := range c.frame.Others {
			values[1+i] = field(&c.frame.Others[i])
		}
		return values
	}
}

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

// memberField makes a method that returns one field of whoever has an id; zero if no one.
func memberField[T any](field func(client.Member) T) func(*salientLink, sim.ID) T {
	return func(c *salientLink, id sim.ID) T {
		if c.link == nil {
			return field(client.Member{})
		}
		return field(c.link.Member(id))
	}
}
