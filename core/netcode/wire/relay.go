package wire

import (
	"errors"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

const (
	// MaxRelayAhead is how many ticks later than Relay.Tick a relayed input may be.
	MaxRelayAhead = 7
	// RelayOverheadBytes is the most that a Relay adds to its inputs.
	RelayOverheadBytes = 34
	// MaxRelayed is how many inputs one Relay holds.
	MaxRelayed = 255

	relaySlotOrder = 6
	relayIndexBits = 8
	relayYawBits   = 11
	relayPitchBits = 8
)

// A Relayed is another player's input. It applies from its tick until their next one.
type Relayed struct {
	Slot int
	Tick sim.Tick
	// Input has the buttons and the axes, the game's too. If Aimed it has a coarse aim too; otherwise the player keeps
	// their aim.
	Input sim.Input
	Aimed bool
}

// Relay passes others' inputs on to a client that predicts them.
type Relay struct {
	// Tick is the one that the server has just run.
	Tick   sim.Tick
	Inputs []Relayed
}

func (*Relay) header() (schema.Kind, transport.Channel) {
	return schema.KindRelay, transport.Unreliable
}

// Bits returns the most that the input adds to a Relay.
func (r *Relayed) Bits() int {
	const flags, aim = 3, relayYawBits + relayPitchBits
	_, slot := bitio.Golomb(uint32(r.Slot), relaySlotOrder)
	_, tick := bitio.Golomb(MaxRelayAhead, 0)
	bits := int(slot+tick) + flags + axisBits(r.Input.Right) + axisBits(r.Input.Forward)
	if hasGameControls(&r.Input) {
		bits += 1 + relayIndexBits + gameControlBits(&r.Input)
	}
	if r.Input.Buttons&sim.AllButtons != 0 {
		bits += buttonBits
	}
	if r.Aimed {
		bits += aim
	}
	return bits
}

func axisBits(axis int8) int {
	switch axis {
	case 0:
		return 1
	case sim.MaxAxis, -sim.MaxAxis:
		return 3
	}
	return 10
}

func writeAxis(w *bitio.Writer, axis int8) {
	switch {
	case !w.Bool(axis != 0):
	case w.Bool(axis == sim.MaxAxis || axis == -sim.MaxAxis):
		w.Bool(axis < 0)
	default:
		w.Bits(uint32(axis), 8)
	}
}

func readAxis(r *bitio.Reader) int8 {
	if pushed := r.Bool(); !pushed {
		return 0
	}
	if fully := r.Bool(); !fully {
		return int8(r.Bits(8))
	}
	if negative := r.Bool(); negative {
		return -sim.MaxAxis
	}
	return sim.MaxAxis
}

func writeAngle(w *bitio.Writer, a geom.Angle, bits int) {
	w.Bits((uint32(a)+1<<(15-bits))>>(16-bits), bits)
}

func readAngle(r *bitio.Reader, bits int) geom.Angle { return geom.Angle(r.Bits(bits) << (16 - bits)) }

func (m *Relay) build(e *Encoder) flatbuffers.UOffsetT {
	w := &e.bits
	w.Reset()
	w.Bits(uint32(len(m.Inputs)), 8)
	for i, r := range m.Inputs {
		if w.Bool(i == 0 || r.Slot != m.Inputs[i-1].Slot) {
			w.Uint(uint32(r.Slot), relaySlotOrder)
		}
		w.Uint(uint32(r.Tick.Since(m.Tick)), 0)
		if w.Bool(r.Input.Buttons&sim.AllButtons != 0) {
			w.Bits(uint32(r.Input.Buttons&sim.AllButtons), buttonBits)
		}
		writeAxis(w, r.Input.Right)
		writeAxis(w, r.Input.Forward)
		if w.Bool(r.Aimed) {
			writeAngle(w, r.Input.Yaw, relayYawBits)
			writeAngle(w, r.Input.Pitch, relayPitchBits)
		}
	}
	writeRelayExtension(w, m.Inputs)
	b := e.builder
	packed := b.CreateByteVector(w.Bytes())
	schema.RelayStart(b)
	schema.RelayAddTick(b, uint32(m.Tick))
	schema.RelayAddInputs(b, packed)
	return schema.RelayEnd(b)
}

func (m *Relay) read(body []byte) error {
	var t schema.Relay
	t.Init(schema.Root(body))
	*m = Relay{sim.Tick(t.Tick()), m.Inputs[:0]}
	r, slot := bitio.NewReader(t.InputsBytes()), uint32(0)
	for range r.Bits(8) {
		if r.Bool() {
			slot = r.Uint(relaySlotOrder)
		}
		ahead := r.Uint(0)
		if slot >= sim.MaxPlayers || ahead > MaxRelayAhead {
			return errors.New("an input has no such slot, or is too far ahead")
		}
		relayed := Relayed{Slot: int(slot), Tick: m.Tick.Add(int(ahead))}
		in := &relayed.Input
		if r.Bool() {
			in.Buttons = sim.Buttons(r.Bits(buttonBits))
		}
		in.Right, in.Forward = readAxis(&r), readAxis(&r)
		relayed.Aimed = r.Bool()
		if relayed.Aimed {
			in.Yaw, in.Pitch = readAngle(&r, relayYawBits), readAngle(&r, relayPitchBits)
		}
		m.Inputs = append(m.Inputs, relayed)
	}
	if err := readRelayExtension(&r, m.Inputs); err != nil {
		return err
	}
	return r.Finish()
}
