package main

import (
	"fmt"
	"math"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/godot"
)

type other = client.Other

// setInput takes move as Input.get_vector gives it, with forward as negative Y.
func (c *netClient) setInput(move godot.Vector2, yaw, pitch float64, buttons sim.Buttons) error {
	if sum := float64(move.X) + float64(move.Y) + yaw + pitch; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return fmt.Errorf("move %v, yaw %v and pitch %v must all be finite", move, yaw, pitch)
	}
	if c.link != nil {
		c.link.SetControls(client.Controls{
			Right: move.X, Forward: -move.Y, Buttons: buttons, Slot: c.slot,
			// An Angle wraps, so a pitch far past straight up would come back as down.
			Yaw: geom.Radians(yaw), Pitch: geom.Radians(min(max(pitch, -math.Pi/2), math.Pi/2)),
		})
	}
	return nil
}

// rotation returns an aim as a Node3D's rotation.
func rotation(yaw, pitch geom.Angle) godot.Vector3 {
	return godot.Vector3{X: float32(pitch.Radians()), Y: float32(yaw.Radians())}
}

// column makes a method that returns one field of every other player in a single crossing.
func column[T any](field func(*other) T) func(*netClient) []T {
	return func(c *netClient) []T {
		values := make([]T, len(c.frame.Others))
		for i := range values {
			values[i] = field(&c.frame.Others[i])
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

func flagsOf(o *other) playerFlags {
	return alive.when(o.Alive) | onFloor.when(o.Grounded) | sprinting.when(o.Sprinting) | reloading.when(o.Reloading) |
		aiming.when(o.Aiming) | onLadder.when(o.Climbing)
}

func (f playerFlags) when(set bool) playerFlags {
	if set {
		return f
	}
	return 0
}

func (c *netClient) member(id sim.ID) client.Member {
	if c.link == nil {
		return client.Member{}
	}
	return c.link.Member(id)
}
