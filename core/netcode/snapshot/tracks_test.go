package snapshot

import (
	"bytes"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// trackOf plays some ticks of a player of mixedWorld who runs, shoots, and rides for a while. secretSeed decides all
// that an enemy may not know of them. It returns their track, and the truth of each tick.
func trackOf(ticks, maxBytes int, secretSeed uint64) (data []byte, truths map[sim.Tick]sim.Frame, end sim.Tick) {
	random, secrets := geom.Random(1), geom.Random(secretSeed)
	layout := &mixedWorld.Declaration().Player
	jeep := sim.Entity{ID: sim.NewID(sim.FirstEntitySlot+3, 2), Kind: sim.Vehicle, Rotation: geom.Quat{W: 1}, Health: 9}
	f := sim.Frame{Tick: 1<<32 - 50, Players: []sim.Player{{Team: sim.TeamA, Generation: 1, HeightCm: 180}}, Entities: []sim.Entity{jeep}}
	tracks := NewTracks(NewBaselines(mixedWorld), 2*sim.TickRate)
	truths = map[sim.Tick]sim.Frame{}
	for p := &f.Players[0]; int(f.Age) < ticks; {
		f.Tick++
		f.Age++
		p.Velocity = geom.V(random.Between(3, 5), 0, 1)
		p.Feet = p.Feet.AddScaled(p.Velocity, sim.TickSeconds)
		p.Yaw += geom.Angle(random.Below(99))
		p.RecoilPitch = geom.Angle(random.Below(99))
		p.Vehicle = jeep.ID * sim.ID(f.Age/50%2)
		p.Health = uint8(1 + secrets.Below(100))
		p.Rounds[0] = uint8(secrets.Below(30))
		f.Entities[0].Position = p.Feet
		f.Entities[0].Words[decl.EntityWords-1] = uint32(secrets.Below(30))
		scramble(&random, layout, p.Words[:], 60, func(f *decl.Field) bool { return f.Audience == decl.Shown })
		scramble(&secrets, layout, p.Words[:], 9, func(f *decl.Field) bool { return f.Audience < decl.Shown })
		var events []sim.Event
		if f.Age%10 == 0 {
			p.Shots++
			events = append(events, sim.Event{Kind: sim.Shot, Actor: f.ID(0), From: p.Feet.Raised(1.5), Direction: geom.V(1, 0, 0)})
		}
		tracks.Add(&f, events)
		var truth sim.Frame
		truth.CopyFrom(&f)
		truths[f.Tick] = truth
	}
	return bytes.Clone(tracks.Encode(0, maxBytes)), truths, f.Tick
}

func TestATrackHasAPlayersShownPastAndNoSecretChangesABit(t *testing.T) {
	for _, c := range []struct{ ticks, maxBytes, leastPoints int }{{300, 9999, 41}, {301, 9999, 42}, {20, 9999, 7}, {302, 300, 5}} {
		data, truths, end := trackOf(c.ticks, c.maxBytes, 1)
		if other, _, _ := trackOf(c.ticks, c.maxBytes, 2); !bytes.Equal(data, other) {
			t.Errorf("%+v: two tracks that differ only in secrets have different bits", c)
		}
		points, err := DecodeTrack(mixedWorld, end, data)
		if err != nil || len(points) < c.leastPoints || len(points) > 42 || len(data) > c.maxBytes || points[len(points)-1].Tick != end {
			t.Fatalf("%+v: %d points in %d bytes: %v", c, len(points), len(data), err)
		}
		for i, point := range points {
			got, want := point.Player, truths[point.Tick].Players[0]
			_, pitch := want.Aim()
			words := told(&mixedWorld.Declaration().Player, want.Words[:], decl.Shown, false)
			if !got.Feet.Sub(want.Feet).Within(0.01) || got.Yaw != want.Yaw || got.Pitch != pitch || got.HeightCm != 180 || !slices.Equal(got.Words[:], words) {
				t.Fatalf("point %d:\ngot  %+v\nwant %+v", i, got, want)
			}
			if point.Vehicle.ID != want.Vehicle || want.Vehicle != 0 && !point.Vehicle.Position.Sub(want.Feet).Within(0.01) {
				t.Fatalf("point %d has the vehicle %+v", i, point.Vehicle)
			}
			fired := i > 0 && got.Shots != points[i-1].Player.Shots
			if fired && (point.Shot.Direction.X < 0.9999 || !point.Shot.From.Sub(want.Feet.Raised(1.5)).Within(0.2)) {
				t.Fatalf("point %d has the shot %+v", i, point.Shot)
			}
		}
	}
}

// decodeTrackChecked fails if a track decodes to something that a client could not draw.
func decodeTrackChecked(t *testing.T, data []byte) (ok bool) {
	points, err := DecodeTrack(mixedWorld, 7, data)
	if err != nil {
		return false
	}
	for i := range points {
		point := &points[i]
		inOrder := i == 0 || point.Tick.Since(points[i-1].Tick) > 0
		hasVehicle := point.Vehicle.ID == point.Player.Vehicle && (point.Vehicle.ID == 0 || sim.Internal.ValidEntity(mixedWorld, &point.Vehicle))
		if !inOrder || !hasVehicle || !sim.Internal.ValidPlayer(mixedWorld, &point.Player) || !point.Shot.From.Within(2e5) {
			t.Fatalf("%x gave %+v", data, point)
		}
	}
	return true
}

func FuzzTracks(f *testing.F) {
	data, _, _ := trackOf(65, 9999, 1)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) { decodeTrackChecked(t, data) })
}

func TestACutOrFlippedTrackIsRefusedOrValid(t *testing.T) {
	data, _, _ := trackOf(62, 300, 1)
	if !decodeTrackChecked(t, data) {
		t.Fatal("the whole track was refused")
	}
	for at := range data {
		if decodeTrackChecked(t, data[:at]) {
			t.Errorf("the first %d bytes decoded", at)
		}
		for bit := range 8 {
			data[at] ^= 1 << bit
			decodeTrackChecked(t, data)
			data[at] ^= 1 << bit
		}
	}
}
