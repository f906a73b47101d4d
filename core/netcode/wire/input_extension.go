package wire

import (
	"errors"
	"slices"

	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// What a game adds to inputs goes in an extension after the last of them: its buttons, its axes, and the whole view
// time of an input without Fire, which a burst, a round in flight and a rocket need too. An extension starts with a set
// bit, and the padding of a message has none. So a message that needs no extension is no longer for it, and reading one
// needs no declaration.

// gameButtonOrder is the Golomb order of a game's buttons. Its first three then cost four bits.
const gameButtonOrder = 3

func gameButtons(in *sim.Input) uint32 { return uint32(in.Buttons >> decl.FirstButtonBit) }

func hasGameControls(in *sim.Input) bool {
	return gameButtons(in) != 0 || in.Axes != [decl.MaxAxes]int8{}
}

// hasHookViewTime reports whether an input has more of a view time than writeInput writes.
func hasHookViewTime(in *sim.Input) bool {
	v := in.ViewTime.Clamped()
	return in.Buttons&sim.Fire == 0 && (v != sim.ViewTime{Age: v.Age} || in.Claims[0].ClaimedTarget != 0)
}

func startsExtension(r *bitio.Reader) bool { return r.Left() > 0 && r.Bool() }

// gameControlBits returns how much writeGameControls writes.
func gameControlBits(in *sim.Input) int {
	_, buttons := bitio.Golomb(gameButtons(in), gameButtonOrder)
	bits := int(buttons)
	for _, axis := range in.Axes {
		bits += axisBits(axis)
	}
	return bits
}

func writeGameControls(w *bitio.Writer, in *sim.Input) {
	w.Uint(gameButtons(in), gameButtonOrder)
	for _, axis := range in.Axes {
		writeAxis(w, axis)
	}
}

// readGameControls replaces the game's buttons and axes of an input.
func readGameControls(r *bitio.Reader, in *sim.Input) {
	in.Buttons = in.Buttons&sim.AllButtons | sim.Buttons(r.Uint(gameButtonOrder))<<decl.FirstButtonBit
	for i := range in.Axes {
		in.Axes[i] = readAxis(r)
	}
}

func writeExtension(w *bitio.Writer, inputs []sim.Input) {
	if !slices.ContainsFunc(inputs, func(in sim.Input) bool { return hasGameControls(&in) || hasHookViewTime(&in) }) {
		return
	}
	w.Bool(true)
	var previous sim.Input
	for _, in := range inputs {
		if w.Bool(gameButtons(&in) != gameButtons(&previous) || in.Axes != previous.Axes) {
			writeGameControls(w, &in)
		}
		if w.Bool(hasHookViewTime(&in)) {
			writeView(w, &in)
		}
		previous = in
	}
}

func readExtension(r *bitio.Reader, inputs []sim.Input) {
	if !startsExtension(r) {
		return
	}
	var controls sim.Input
	for i := range inputs {
		in := &inputs[i]
		if r.Bool() {
			readGameControls(r, &controls)
		}
		in.Buttons |= controls.Buttons
		in.Axes = controls.Axes
		if r.Bool() {
			readView(r, in)
		}
	}
}

// writeRelayExtension writes one extension for each input that needs it, with the input's index.
func writeRelayExtension(w *bitio.Writer, inputs []Relayed) {
	for i := range inputs {
		if in := &inputs[i].Input; hasGameControls(in) {
			w.Bool(true)
			w.Bits(uint32(i), relayIndexBits)
			writeGameControls(w, in)
		}
	}
}

func readRelayExtension(r *bitio.Reader, inputs []Relayed) error {
	for startsExtension(r) {
		index := int(r.Bits(relayIndexBits))
		if index >= len(inputs) {
			return errors.New("a game's controls belong to no input")
		}
		readGameControls(r, &inputs[index].Input)
	}
	return nil
}
