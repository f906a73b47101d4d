package wire

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
)

// An edge decodes messages as a session does, and checks the invariants of any message, in either direction.
type edge struct {
	// used is a decoder that has read other messages before, as a session's has.
	used    Decoder
	encoder Encoder
}

// check returns the message in data, or nil if that is refused.
func (e *edge) check(t *testing.T, data []byte) Message {
	channel := transport.Reliable
	if len(data) > 0 && e.used.byKind[data[0]] != nil {
		_, channel = e.used.byKind[data[0]].header()
	}
	// What follows the data in its buffer is another message's, and the buffer is used again.
	buffer := slices.Concat(data, bytes.Repeat([]byte{1}, 64))
	got, err := e.used.Decode(channel, buffer[:len(data)])
	if (got == nil) == (err == nil) {
		t.Fatalf("%x gave both or neither of %v and %v", data, got, err)
	}
	if err != nil {
		return nil
	}
	if err := checkShown(got); err != nil {
		t.Fatalf("%x: %v", data, err)
	}
	if m, ok := got.(*Inputs); ok { // the encoder clamps, as the simulation does
		for i := range m.Inputs {
			clampViews(&m.Inputs[i])
		}
	}
	_, canonical := e.encoder.Encode(got)
	clear(buffer)
	again := reflect.New(reflect.TypeOf(got).Elem()).Interface().(Message)
	if err := guardedRead(again, canonical[1:]); err != nil || !same(reflect.ValueOf(got).Elem(), reflect.ValueOf(again).Elem()) {
		t.Fatalf("%x gave %+v, which came back as %+v, %v", data, got, again, err)
	}
	return got
}

// clampViews leaves what the server uses of an input's view times: they are clamped, and the first claim with no target
// ends the list.
func clampViews(in *sim.Input) {
	in.ViewTime = in.ViewTime.Clamped()
	for i, claim := range in.Claims {
		if claim.ClaimedTarget == 0 {
			clear(in.Claims[i:])
			return
		}
		in.Claims[i] = claim.Clamped()
	}
}

// same is reflect.DeepEqual for two messages, whose empty lists may or may not be nil.
func same(a, b reflect.Value) bool {
	for i := range a.NumField() {
		x, y := a.Field(i), b.Field(i)
		if empty := x.Kind() == reflect.Slice && x.Len()+y.Len() == 0; !empty && !reflect.DeepEqual(x.Interface(), y.Interface()) {
			return false
		}
	}
	return true
}

// checkShown checks the fields that a game shows, or uses as an index, without validating them itself.
func checkShown(m Message) error {
	var texts []string
	switch m := m.(type) {
	case *Hello:
		texts = append(texts, m.Cosmetics)
	case *Goodbye:
		texts = append(texts, m.Detail)
	case *Welcome:
		texts = append(texts, m.MapName, m.Loadout)
	case *Note:
		texts = append(texts, m.Name)
	case *Notes:
		for _, note := range m.Notes {
			texts = append(texts, note.Name)
		}
	case *Offers:
		for _, offer := range m.Offers {
			texts = append(texts, offer.Name)
		}
	case *Events:
		for _, e := range m.Events {
			texts = append(texts, e.Name, e.Cosmetics)
			if e.Zone > sim.Limb || e.Actor.Slot() >= sim.MaxPlayers && (e.Actor.IsPlayer() || !e.IsGames()) || !e.Position.Within(1e6) {
				return fmt.Errorf("the event %+v is impossible", e)
			}
		}
	}
	for _, text := range texts {
		if len(text) > MaxDetailBytes || Printable(text) != text {
			return fmt.Errorf("%+q cannot be shown", text)
		}
	}
	return nil
}

func FuzzMessagesInBothDirections(f *testing.F) {
	e := edge{used: anyWay()}
	for _, m := range append(samples(), shortSamples()...) {
		_, data := e.encoder.Encode(m)
		f.Add(bytes.Clone(data))
	}
	f.Fuzz(func(t *testing.T, data []byte) { e.check(t, data) })
}

func TestACutOrFlippedMessageIsRefusedOrValid(t *testing.T) {
	e := edge{used: anyWay()}
	for _, whole := range append(samples(), shortSamples()...) {
		_, data := new(Encoder).Encode(whole)
		for at := range data {
			// Only the loss of padding, or of a string's terminator, may go undetected.
			// A snapshot's entities run to its end, and are for package snapshot to check.
			want := whole
			if s, ok := whole.(*Snapshot); ok && len(data)-at <= len(s.Entities) {
				shorter := *s
				shorter.Entities = s.Entities[:len(s.Entities)-(len(data)-at)]
				want = &shorter
			}
			if got := e.check(t, data[:at]); got != nil && !same(reflect.ValueOf(got).Elem(), reflect.ValueOf(want).Elem()) {
				t.Errorf("%T cut to %d of %d bytes gave %+v", whole, at, len(data), got)
			}
			// The rest of a long message is more of the same list or text.
			if at > 160 && at%499 != 0 {
				continue
			}
			for _, flip := range []byte{0x01, 0x80, 0xff} {
				data[at] ^= flip
				e.check(t, data)
				data[at] ^= flip
			}
		}
	}
}
