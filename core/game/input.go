package game

import (
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// A Press says how a button is used, and so what the server does with it in place of an input that was lost.
type Press uint8

const (
	// Held buttons act for as long as they are down, and stay as they were.
	Held Press = iota
	// OneShot buttons start something with each press, so the server never presses one by itself.
	OneShot
)

// Button declares a button, which is the action salient_NAME in Godot. The key, such as "Q", is the one that it has
// until the project or the player binds another. With none, Godot picks a free one.
func (g *Game) Button(name string, press Press, key ...string) sim.Buttons {
	g.change()
	button := decl.Button{Name: name, OneShot: press == OneShot}
	if len(key) > 0 {
		button.Key = key[0]
	}
	if len(key) > 1 {
		g.fail("the button %q has %d keys; give one, and bind the rest in Godot", name, len(key))
	}
	g.declaration.Buttons = append(g.declaration.Buttons, button)
	return 1 << (decl.FirstButtonBit + len(g.declaration.Buttons) - 1)
}

// An Axis is an analogue input of a game's own.
type Axis int

// Axis declares one. In Godot it is the actions salient_NAME_negative and salient_NAME_positive, with these keys. A key
// may be empty.
func (g *Game) Axis(name, negativeKey, positiveKey string) Axis {
	g.change()
	g.declaration.Axes = append(g.declaration.Axes, decl.Axis{Name: name, NegativeKey: negativeKey, PositiveKey: positiveKey})
	return Axis(len(g.declaration.Axes) - 1)
}

// Of returns the axis of a player's input, from -1 to 1.
func (a Axis) Of(p *Player) float32 { return max(float32(p.Input.Axes[a])/sim.MaxAxis, -1) }

// Relay lets the clients that predict other players be told when those press some of the game's buttons, and how they
// move some of its axes. That makes the prediction better, and shows a cheat every press, even one that does nothing
// visible. So no button or axis of a game is relayed unless it is named here.
func (g *Game) Relay(buttons sim.Buttons, axes ...Axis) {
	g.change()
	for i := range g.declaration.Buttons {
		if buttons>>(decl.FirstButtonBit+i)&1 != 0 {
			g.declaration.Buttons[i].Relayed = true
		}
	}
	for _, axis := range axes {
		if axis < 0 || int(axis) >= len(g.declaration.Axes) {
			g.fail("it relays the axis %d, which it has not declared", axis)
			return
		}
		g.declaration.Axes[axis].Relayed = true
	}
}
