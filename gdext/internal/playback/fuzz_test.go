package playback

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/recording/replay/replaytest"
	"github.com/salient-net/salient/core/recording/samplegame"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/gdext/internal/link"
)

const lieBytes = 8

// lie corrupts a step as a malicious server could, in the fields that package replay cannot check without the map.
func lie(s *replay.Step, how []byte) {
	id := sim.NewID(int(how[2]%8)<<(how[2]/8%2*8), uint16(how[3]%3))
	number := binary.LittleEndian.Uint16(how[4:])
	f := s.Frame
	switch e, p := &f.Entities[int(how[2])%len(f.Entities)], &f.Players[int(how[2])%len(f.Players)]; how[1] % 5 {
	case 0:
		e.Kind = sim.EntityKind(how[3] % 12)
		e.Variant = how[6]
		e.Fixture = number
		e.Team = sim.Team(how[7] % 4)
	case 1:
		e.ID = sim.NewID(int(number), uint16(how[6]))
		e.Owner = id
		e.Rotation = geom.Quat{W: float32(how[7])}
	case 2:
		p.Generation = uint16(how[3])
		p.Team = sim.Team(how[4] % 4)
		p.Life = how[5]
		p.Seat = how[6]
		p.Health = how[7]
	case 3:
		s.Events = append(s.Events, sim.Event{Kind: sim.EventKind(how[6]%12 + how[6]/128*decl.FirstEvent), Zone: sim.Zone(how[7]), Trigger: number, Actor: id, Target: sim.NewID(int(how[7]), 1)})
	case 4:
		s.Annotations = append(s.Annotations, replay.Annotation{Kind: replay.AnnotationKind(how[6] % 9), Player: id, Team: sim.Team(how[7] % 3), Name: string(how[4:6]), Data: how[4:]})
	}
}

// drawable checks that every index which the Godot binding reads from a frame is in range.
func drawable(t *testing.T, f *link.Frame) {
	fixtures := f.Level.Fixtures()
	counts := map[sim.EntityKind]int{
		sim.Projectile: len(f.Rules.Projectiles), sim.Vehicle: len(f.Rules.Vehicles), sim.Buildable: len(f.Rules.Buildables),
		sim.Destructible: len(fixtures.Destructibles), sim.Mover: len(fixtures.Movers),
	}
	for kind := range f.Declaration.Kinds {
		if variants := f.Declaration.Kinds[kind].Variants; len(variants) > 0 {
			counts[sim.EntityKind(kind)] = len(variants)
		}
	}
	for _, e := range f.Events {
		if (e.Kind == client.GameEvent) != (e.Declared != nil) || int(e.Weapon) > len(f.Rules.Weapons) {
			t.Fatalf("this cannot be signalled: %+v", e)
		}
	}
	for _, e := range f.Entities {
		index := int(e.Variant)
		if e.Kind == sim.Mover || e.Kind == sim.Destructible {
			index = int(e.Fixture)
		}
		if index >= counts[e.Kind] || !e.Position.Within(1e8) || !(e.Rotation.Dot(e.Rotation) < 1e3) {
			t.Fatalf("this cannot be drawn: %+v", e)
		}
	}
	if len(f.Bounds) != len(f.Entities) || int(f.Local.Loadout) >= len(f.Rules.Loadouts) {
		t.Fatalf("%d bounds for %d entities, and the loadout %d", len(f.Bounds), len(f.Entities), f.Local.Loadout)
	}
}

// The stream comes in pieces, and each of the spectator's moves is to play, to seek or to follow.
func FuzzASpectatorSurvivesAnyServer(f *testing.F) {
	m := replaytest.NewOf(f, samplegame.Game, "courtyard", 4)
	steps := make([]replay.Step, 8)
	for i := range steps {
		steps[i] = m.Step()
		steps[i].Frame, steps[i].Events = &sim.Frame{}, slices.Clip(slices.Clone(steps[i].Events))
		steps[i].Frame.CopyFrom(m.Frame)
	}
	opening := replay.Opening(m.World, replay.PackMap(m.World.Level()), m.Info, time.Unix(0, 0))
	for random := range geom.Random(30) {
		data := make([]byte, 4*lieBytes)
		for i := range data {
			data[i] = byte(random.Below(256) >> random.Below(8))
		}
		f.Add(data, data[:12])
	}
	f.Fuzz(func(t *testing.T, lies, moves []byte) {
		file := slices.Concat(replay.Signature(), opening[0], opening[1])
		start := len(file)
		w := replay.NewWriter(m.World, &sim.Frame{}, m.Info, func(replay.Record) {})
		w.Spectate(func(r replay.Record) { file = append(append(file, r...), replay.KeepAlive()...) })
		for tick, s := range steps {
			s.Frame = &sim.Frame{}
			s.Annotations = slices.Clone(s.Annotations)
			s.Frame.CopyFrom(steps[tick].Frame)
			for how := range slices.Chunk(lies, lieBytes) {
				if len(how) == lieBytes && int(how[0])%len(steps) == tick {
					lie(&s, how)
				}
			}
			if err := w.Add(&s); err != nil {
				t.Fatal(err)
			} else if tick%4 == 3 {
				w.Flush()
			}
		}
		p := &Playback{source: &source{ready: make(chan loadedReplay, 1)}, live: true, background: func(work func()) { work() }}
		for i, move := range append(slices.Clone(moves[:min(len(moves), 32)]), 0, 0, 0, 0) {
			p.source.size.Store(int64(min(start+(i+1)*(len(file)-start)/4, len(file))))
			if p.cursor == nil {
				if r, err := replay.Open(bytes.NewReader(file), p.source.size.Load()); err == nil {
					p.source.ready <- loadedReplay{r, m.World.Level()}
				}
			}
			switch amount := float64(move/4) / 8 / sim.TickRate; move % 4 {
			case 2:
				p.Seek(amount)
			case 3:
				p.Follow(sim.NewID(int(move/4%8), uint16(move/32%3)))
			default:
				p.Play(amount + 1.5/sim.TickRate)
			}
			if frame := p.Poll(); frame.Err != nil {
				return
			} else if p.cursor != nil {
				drawable(t, frame)
			}
		}
		if p.cursor == nil {
			t.Fatal("it neither loaded nor failed")
		}
	})
}
