package client

import (
	"bytes"
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

var smallOffer, smallStream = offerOf("notes", []byte("some notes"))

// messages returns one valid server message of each kind for the present tick. The snapshot is left for the caller to
// make.
func (f *fakeServer) messages() []wire.Message {
	next := theYard().welcome
	own := sim.NewID(0, 1)
	other := sim.NewID(1, 1)
	tick := f.frame.Tick
	next.Match = tick + 1
	unknown := next
	unknown.MapHash[0]++
	events := &wire.Events{}
	for kind := schema.EventKindJoined; kind <= schema.EventKindBuilt; kind++ {
		events.Events = append(events.Events, wire.Event{Kind: kind, Tick: tick, Actor: own, Target: other, Amount: 1, Name: "a"})
	}
	return []wire.Message{
		nil, events, &wire.Events{Events: []wire.Event{{Kind: schema.EventKindJoined, Actor: sim.NewID(2, 1), Amount: 1, Name: "mate"}}},
		&wire.Relay{Tick: tick, Inputs: []wire.Relayed{{Slot: 1, Tick: tick + 1, Input: sim.Input{Buttons: sim.Fire | sim.Use, Forward: 127}, Aimed: true}}},
		&wire.Notes{ChatsTaken: 1, Notes: []wire.Note{
			{Kind: schema.NoteKindChat, Name: "a", Data: []byte("hi")},
			{Kind: schema.NoteKindGame, Name: match.StateMessage, Data: []byte(`{"mode":"m","phase":"results","winner":1,"holds":[{"owner":2}]}`)},
		}},
		&wire.Scores{Standings: []wire.Standing{{Player: own}}}, &wire.Heartbeat{SentMicros: uint32(f.now.Microseconds())},
		&wire.Offers{Offers: []wire.Offer{smallOffer}}, &wire.StreamFragment{Data: smallStream, Match: f.welcome.Match},
		&wire.Audit{Paths: []string{"a/b"}}, &next, &unknown, &wire.StreamFragment{Data: theYard().stream, Match: f.welcome.Match},
		&wire.Goodbye{Reason: schema.ReasonKicked, Detail: "bye"},
		&wire.Notes{ToPlayersTaken: 1, Notes: []wire.Note{{Kind: schema.NoteKindToSquad, From: other, Name: "ping"}, {Kind: schema.NoteKindSquadChat, Data: []byte("a")}}},
		&wire.Voice{Relay: wire.VoiceRelay{Port: 8777}, Channels: []wire.VoiceChannel{{Name: "team", Group: 1, Talk: true}}},
		&wire.KillCam{Tick: tick + 9, Killer: other, LagTicks: 12, TrackBytes: len(theTrack()), Data: theTrack()},
	}
}

// theTrack is that of a player who fires from the yard's vehicle.
var theTrack = sync.OnceValue(func() []byte {
	f := theYard().world.NewFrame(0)
	at := slices.IndexFunc(f.Entities, func(e sim.Entity) bool { return e.Kind == sim.Vehicle })
	f.Players = []sim.Player{{Team: sim.TeamB, Generation: 1, Health: 1, HeightCm: 125, Vehicle: f.Entities[at].ID, Seat: 1}}
	tracks := snapshot.NewTracks(snapshot.NewBaselines(theYard().world), sim.TickRate)
	for range 7 {
		f.Tick++
		f.Age++
		f.Players[0].Shots++
		tracks.Add(f, []sim.Event{{Kind: sim.Shot, Actor: f.ID(0), Direction: geom.V(0, 0, 1)}})
	}
	return tracks.Encode(0, wire.MaxTrackBytes)
})

func (f *fakeServer) encode(which int) (transport.Channel, []byte) {
	messages := f.messages()
	m := messages[which%len(messages)]
	if m == nil {
		next := f.nextSnapshot()
		next.Sounds = []wire.Sound{{Size: 1, Rounds: 3}, {Explosion: true, Size: 7, Rounds: 1}}
		next.Tightest, m = wire.Arrival{Valid: true, Tick: next.Tick + 3, Early: 20 * time.Millisecond}, next
	}
	return f.writer.Encode(m)
}

// checkFrame does what a game does each frame, and fails on anything that it could not draw or show.
func (f *fakeServer) checkFrame() {
	view := f.View(f.now)
	vectors := []geom.Vec3{view.Eye, view.Local.Feet, view.Local.Velocity}
	texts := []string{f.Match().Mode, string(f.Match().Phase)}
	for _, o := range view.Others {
		vectors = append(vectors, o.Feet, o.Velocity)
	}
	if cam := f.KillCam(f.now); cam != nil {
		vectors = append(vectors, cam.Eye, cam.Local.Feet)
		for _, o := range cam.Others {
			vectors = append(vectors, o.Feet)
		}
		for _, e := range cam.Events {
			vectors = append(vectors, e.From, e.To)
		}
	}
	for _, m := range view.Markers {
		vectors = append(vectors, m.Feet)
	}
	for _, e := range view.Entities {
		vectors = append(vectors, e.Position, geom.V(e.Rotation.X, e.Rotation.Y, e.Rotation.Z+e.Rotation.W))
	}
	for _, e := range f.Events() {
		vectors = append(vectors, e.From, e.To)
		texts = append(texts, e.Name)
	}
	for _, m := range f.Messages() {
		texts = append(texts, m.Name, m.Text)
	}
	for _, m := range f.Roster() {
		texts = append(texts, m.Name, m.Cosmetics)
	}
	for _, b := range f.Blobs() {
		texts = append(texts, b.Name)
	}
	if f.State() == Closed {
		texts = append(texts, f.Ending().Text)
	}
	if i := slices.IndexFunc(vectors, func(p geom.Vec3) bool { return !p.Within(math.MaxFloat32) }); i >= 0 {
		f.tb.Fatalf("vector %d is %v, in %+v", i, vectors[i], view)
	}
	if i := slices.IndexFunc(texts, func(text string) bool { return wire.Printable(text) != text }); i >= 0 {
		f.tb.Fatalf("the text %+q cannot be shown", texts[i])
	}
}

// A number is a field to change, and its range if it is one of the rules.
type number struct {
	reflect.Value
	span string
}

func numbers(v reflect.Value, span string) (all []number) {
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.Name != "ID" && field.Name != "Kind" { // the encoder relies on these
				all = append(all, numbers(value, span+field.Tag.Get("range"))...)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			all = append(all, numbers(v.Index(i), span)...)
		}
	case reflect.String:
	default:
		return []number{{v, span}}
	}
	return all
}

func (n number) set(bits uint32) {
	low, high, ranged := strings.Cut(n.span, ",")
	switch {
	case ranged:
		end := must(strconv.ParseFloat([]string{low, high}[bits%2], 32))
		n.Set(reflect.ValueOf(end).Convert(n.Type()))
	case n.CanFloat() && bits%2 == 0:
		n.SetFloat(float64(int8(bits>>8)) / 8)
	case n.CanFloat():
		n.SetFloat(float64(math.Float32frombits(bits)))
	case n.CanInt():
		n.SetInt(int64(int8(bits)))
	case n.CanUint():
		n.SetUint(uint64(bits))
	default:
		n.SetBool(bits%2 == 1)
	}
}

// The steps of a script. Each takes stepBytes: itself, a choice, an index of 16 bits, and a value of 32.
const (
	doSay = iota
	doSpoil
	doSayRaw
	doPlay
	doChangePlayer
	doChangeEntity
	doAddEntity
	doSeat
	doLeap
	doAsk
	doChangeRules
	stepKinds

	stepBytes = 8
)

func (f *fakeServer) run(script, raw []byte) {
	var changed *rules.Rules
	for step := range slices.Chunk(script[:min(len(script)/stepBytes, 60)*stepBytes], stepBytes) {
		choice := int(step[1])
		at := int(binary.LittleEndian.Uint16(step[2:]))
		value := binary.LittleEndian.Uint32(step[4:])
		player := &f.frame.Players[choice%len(f.frame.Players)]
		entity := &f.frame.Entities[choice%len(f.frame.Entities)]
		switch step[0] % stepKinds {
		case doSay:
			f.sayRaw(f.encode(choice))
		case doSpoil:
			channel, data := f.encode(choice)
			for i := at % len(data); i < len(data) && value != 0; i, value = i+1, value>>8 {
				data[i] ^= byte(value)
			}
			f.sayRaw(channel, data)
		case doSayRaw:
			f.sayRaw(transport.Channel(choice%transport.Channels), raw)
		case doPlay:
			f.SetControls(f.now, Controls{Buttons: sim.Buttons(step[4]), Forward: float32(int8(step[5])), Yaw: geom.Angle(at), Pitch: geom.Angle(step[6]) << 8, Slot: int(step[7] % 8)})
			f.sayRaw(f.encode(0))
			f.wait(time.Duration(choice) * time.Millisecond)
		case doChangePlayer:
			all := numbers(reflect.ValueOf(player).Elem(), "")
			all[at%len(all)].set(value)
		case doChangeEntity:
			all := numbers(reflect.ValueOf(entity).Elem(), "")
			all[at%len(all)].set(value)
			entity.Epoch++
		case doAddEntity:
			id := sim.NewID(sim.FirstEntitySlot+len(f.frame.Entities), 1)
			kind := sim.EntityKind(1 + at%int(sim.Mover))
			f.frame.Entities = append(f.frame.Entities, sim.Entity{ID: id, Kind: kind, Owner: sim.NewID(0, 1), Position: player.Feet, Rotation: geom.Quat{W: 1}, Health: 9, Timer: value})
		case doSeat:
			*[]*sim.ID{&player.Vehicle, &player.Carrier}[value%2], player.Seat = f.frame.Entities[at%len(f.frame.Entities)].ID, step[5]
		case doLeap:
			f.frame.Tick = f.frame.Tick.Add(int(int32(value) >> (choice % 32)))
			f.encoder.Forget()
		case doAsk:
			_ = f.SetOthers(Mode(choice % 2))
			_ = f.Fetch(smallOffer.Name)
			_ = f.Chat("hi")
			f.Glance(f.now, sim.ID(value))
			f.wait(time.Duration(at) * time.Millisecond / 2)
		case doChangeRules:
			if changed == nil {
				changed = new(rules.Default())
			}
			all := numbers(reflect.ValueOf(changed).Elem(), "")
			all[at%len(all)].set(value)
			if choice%4 == 0 {
				next := theYard().welcome
				next.Rules = *changed
				next.Match = f.frame.Tick + 1
				f.say(&next)
				f.encoder.Forget()
			}
		}
		f.checkFrame()
	}
	f.wait(50 * time.Millisecond)
	f.checkFrame()
}

func FuzzASessionWithABadServer(f *testing.F) {
	play := []byte{doPlay, 50, 0, 0, byte(sim.Fire), 1, 0, 0, doPlay, 120, 0, 0, byte(sim.Use), 1, 0, 2}
	seed := inTheYard(f, theYard())
	for i := range max(len(seed.messages()), stepKinds) {
		_, raw := seed.encode(i % 10)
		mode := []byte{doAsk, byte(i), 9, 0, 0, 0, 0, 0}
		step := []byte{byte(i), 0, 2, 0, 0, 1, 0, 0}
		f.Add(slices.Concat([]byte{doSay, 7, 0, 0, 0, 0, 0, 0}, mode, play, step, play, []byte{doSay, byte(i), 0, 0, 0, 0, 0, 0}, play), bytes.Clone(raw))
	}
	f.Fuzz(func(t *testing.T, script, raw []byte) { inTheYard(t, theYard()).run(script, raw) })
}

func TestAClientSurvivesEveryMessageCutOrFlipped(t *testing.T) {
	f := inTheYard(t, theYard())
	for which := range f.messages() {
		try := func(damage func(data []byte) []byte) {
			if f.State() != Playing {
				f = inTheYard(t, theYard())
			}
			channel, data := f.encode(which)
			f.sayRaw(channel, damage(data))
			f.encoder.Forget()
			f.sayRaw(f.encode(0))
			f.wait(50 * time.Millisecond)
			f.checkFrame()
		}
		// Package wire's tests truncate the long messages at every length, and no truncated one reaches a session.
		_, whole := f.encode(which)
		for at := range min(len(whole), 110) {
			try(func(data []byte) []byte { return data[:min(at, len(data))] })
			try(func(data []byte) []byte {
				data[at%len(data)] ^= 1 << (at % 8)
				return data
			})
		}
	}
}
