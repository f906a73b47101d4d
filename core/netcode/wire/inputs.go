package wire

import (
	"math/bits"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// MaxInputs is how many inputs one message holds.
const MaxInputs = 1 << countBits

const (
	// inputsStructBytes is the size of a schema.Inputs.
	inputsStructBytes = 4

	countBits = 4
	ageBits   = 6
	spanBits  = 4
	slotBits  = 3
	// These Golomb orders suit how far a mouse turns in one tick.
	yawOrder   = 6
	pitchOrder = 4
	ackOrder   = 4
	blendOrder = 8
)

var buttonBits = bits.Len16(uint16(sim.AllButtons))

// Inputs holds the inputs of consecutive ticks. Seeds are never sent.
type Inputs struct {
	// Tick is that of the last input.
	Tick   sim.Tick
	Inputs []sim.Input
	// Ack is the newest snapshot that the client has decoded, if HasAck.
	Ack    sim.Tick
	HasAck bool
	// AcksPrevious says that the client has decoded the snapshot before that one too. The server would otherwise
	// count that as lost whenever the client sends fewer messages than it gets snapshots.
	AcksPrevious bool
	// Relay asks the server to pass on the inputs of other players.
	Relay bool
}

func (*Inputs) header() (schema.Kind, transport.Channel) {
	return schema.KindInputs, transport.Unreliable
}

func (m *Inputs) appendTo(out []byte, e *Encoder) []byte {
	e.bits.Reset()
	if e.bits.Bool(m.HasAck) {
		e.bits.Int(int32(m.Tick.Since(m.Ack)), ackOrder)
		e.bits.Bool(m.AcksPrevious)
	}
	e.bits.Bool(m.Relay)
	e.bits.Bits(uint32(len(m.Inputs)-1), countBits)
	var previous sim.Input
	for i, in := range m.Inputs {
		in.ViewTime = in.ViewTime.Clamped()
		writeInput(&e.bits, previous, in, i == 0)
		previous = in
	}
	writeExtension(&e.bits, m.Inputs)
	var t schema.Inputs
	t.Init(appendStruct(out, inputsStructBytes))
	t.MutateTick(uint32(m.Tick))
	return append(t.Table().Bytes, e.bits.Bytes()...)
}

func (m *Inputs) read(body []byte) error {
	if len(body) < inputsStructBytes {
		return errCutShort
	}
	var t schema.Inputs
	t.Init(body, 0)
	*m = Inputs{Tick: sim.Tick(t.Tick()), Inputs: m.Inputs[:0]}
	r := bitio.NewReader(body[inputsStructBytes:])
	m.HasAck = r.Bool()
	if m.HasAck {
		m.Ack = m.Tick.Add(-int(r.Int(ackOrder)))
		m.AcksPrevious = r.Bool()
	}
	m.Relay = r.Bool()
	var in sim.Input
	for i := range r.Bits(countBits) + 1 {
		readInput(&r, &in, i == 0)
		m.Inputs = append(m.Inputs, in)
	}
	readExtension(&r, m.Inputs)
	return r.Finish()
}

func writeInput(w *bitio.Writer, previous, in sim.Input, first bool) {
	if w.Bool((in.Buttons^previous.Buttons)&sim.AllButtons != 0 || in.Slot != previous.Slot) {
		w.Bits(uint32(in.Buttons&sim.AllButtons), buttonBits)
		w.Bits(uint32(in.Slot), slotBits)
	}
	if w.Bool(in.Right != previous.Right || in.Forward != previous.Forward) {
		w.Bits(uint32(in.Right), 8)
		w.Bits(uint32(in.Forward), 8)
	}
	if first {
		w.Bits(uint32(in.Yaw), 16)
		w.Bits(uint32(in.Pitch), 16)
		w.Bits(uint32(in.ViewTime.Age), ageBits)
	} else {
		w.Int((in.Yaw - previous.Yaw).Signed(), yawOrder)
		w.Int((in.Pitch - previous.Pitch).Signed(), pitchOrder)
		w.Int(int32(previous.ViewTime.Age)+1-int32(in.ViewTime.Age), 0)
	}
	if in.Buttons&sim.Fire != 0 {
		writeView(w, &in)
	}
}

// moreClaims, in the place of a claimed target, says that the real one and the input's Claims follow. Most inputs have
// none, and so pay nothing for them.
const moreClaims = sim.MaxPlayers + 1

// writeView writes an input's Claims, and all of its view time but the Age.
func writeView(w *bitio.Writer, in *sim.Input) {
	v := in.ViewTime.Clamped()
	target := v.ClaimedTarget
	if in.Claims[0].ClaimedTarget == 0 && target != moreClaims {
		writeViewTime(w, v)
		return
	}
	v.ClaimedTarget = moreClaims
	writeViewTime(w, v)
	w.Uint(uint32(target), 0)
	for _, claim := range in.Claims {
		if !w.Bool(claim.ClaimedTarget != 0) {
			return
		}
		claim = claim.Clamped()
		w.Bits(uint32(claim.Age), ageBits)
		writeViewTime(w, claim)
	}
}

func readView(r *bitio.Reader, in *sim.Input) {
	readViewTime(r, &in.ViewTime)
	if in.ViewTime.ClaimedTarget != moreClaims {
		return
	}
	in.ViewTime.ClaimedTarget = uint16(r.Uint(0))
	for i := 0; i < sim.MaxClaims && r.Bool(); i++ {
		in.Claims[i].Age = uint8(r.Bits(ageBits))
		readViewTime(r, &in.Claims[i])
	}
}

// writeViewTime writes all of a view time but its Age.
func writeViewTime(w *bitio.Writer, v sim.ViewTime) {
	w.Bits(uint32(v.Span), spanBits)
	w.Bits(uint32(v.Known), spanBits)
	w.Uint(uint32(v.Blend), blendOrder)
	w.Uint(uint32(v.ClaimedTarget), 0)
}

func readViewTime(r *bitio.Reader, v *sim.ViewTime) {
	v.Span = uint8(r.Bits(spanBits))
	v.Known = uint8(r.Bits(spanBits))
	v.Blend = uint16(r.Uint(blendOrder))
	v.ClaimedTarget = uint16(r.Uint(0))
}

// readInput changes in, which starts as the previous input.
func readInput(r *bitio.Reader, in *sim.Input, first bool) {
	clear(in.Claims[:])
	if r.Bool() {
		in.Buttons, in.Slot = sim.Buttons(r.Bits(buttonBits)), uint8(r.Bits(slotBits))
	}
	if r.Bool() {
		in.Right, in.Forward = int8(r.Bits(8)), int8(r.Bits(8))
	}
	if first {
		in.Yaw, in.Pitch = geom.Angle(r.Bits(16)), geom.Angle(r.Bits(16))
		in.ViewTime = sim.ViewTime{Age: uint8(r.Bits(ageBits))}
	} else {
		in.Yaw += geom.Angle(r.Int(yawOrder))
		in.Pitch += geom.Angle(r.Int(pitchOrder))
		in.ViewTime = sim.ViewTime{Age: in.ViewTime.Age + 1 - uint8(r.Int(0))}
	}
	if in.Buttons&sim.Fire != 0 {
		readView(r, in)
	}
}
