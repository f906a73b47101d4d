package snapshot

import (
	"bytes"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// busySnapshots returns a full snapshot and two deltas, which between them have every part of a snapshot: a vehicle,
// markers, players who come, go, rest, sit and turn coarse, and entities of each kind that come, change and go.
func busySnapshots() (packets []packet) {
	p, upright := newPair(8, 1), geom.Quat{W: 1}
	for i, kind := range []sim.EntityKind{sim.Vehicle, sim.Projectile, sim.Buildable, sim.Destructible, sim.Mover, sim.Vehicle} {
		p.frame.Entities = append(p.frame.Entities, sim.Entity{
			ID: sim.NewID(sim.FirstEntitySlot+3*i, 1), Kind: kind, Position: geom.V(float32(i), 2, 3), Velocity: geom.V(1, 0, 0), Rotation: upright, Health: 9, Timer: 99,
		})
	}
	jeep := &p.frame.Entities[0]
	p.frame.Players[0].Vehicle = jeep.ID
	p.frame.Players[2].Vehicle = jeep.ID
	p.frame.Players[2].Seat = 1
	for step := range 3 {
		interest := Interest{Players: everyone(7 - step%2), Entities: &EntitySet{}, Markers: []int{7}}
		interest.Players[0].Coarse = step == 1
		for i, e := range p.frame.Entities {
			if i != 5 || step != 1 {
				interest.Entities.Add(e.ID.Slot())
			}
		}
		for range Interval {
			p.frame.Tick++
			p.frame.Players[1].Feet.X, jeep.Position.X = p.frame.Players[1].Feet.X+0.1, jeep.Position.X+0.1
			p.frame.Entities[2].Health++
			p.baselines.Add(&p.frame)
		}
		age, data := p.encode(interest, 1100)
		packets = append(packets, packet{tick: p.frame.Tick, age: age, data: bytes.Clone(data)})
		p.encoder.Ack(p.frame.Tick)
	}
	return packets
}

// decodeChecked gives a decoder a snapshot that may be damaged. It must leave what is held alone, and give
// an error or a snapshot that the simulation can run.
func decodeChecked(t *testing.T, world *sim.World, d *Decoder, in packet) *Snapshot {
	var before []Snapshot
	for _, p := range d.Snapshots() {
		before = append(before, Snapshot{Tick: p.Tick, Local: p.Local, Players: slices.Clone(p.Players), Entities: slices.Clone(p.Entities)})
	}
	p, err := d.Decode(world, in.tick, in.age, in.data)
	for _, was := range before {
		is := d.Snapshot(was.Tick)
		if is == nil && err != nil || is != nil && (is.Local != was.Local || !slices.Equal(is.Players, was.Players) || !slices.Equal(is.Entities, was.Entities)) {
			t.Fatalf("the snapshot of tick %d was spoiled", was.Tick)
		}
	}
	if err != nil {
		return nil
	}
	if d.Snapshot(in.tick) != p || !sim.Internal.ValidPlayer(world, &p.Local) || p.Vehicle.ID != 0 && !sim.Internal.ValidEntity(world, &p.Vehicle) {
		t.Fatalf("took %+v", p)
	}
	if d := world.Declaration(); hasUnsentBits(&d.Player, p.Local.Words[:]) || hasUnsentBits(&d.Match, p.Words[:]) {
		t.Fatalf("took the words %v and %v", p.Local.Words, p.Words)
	}
	for i := range p.Players {
		if o := &p.Players[i]; p.Player(o.Slot()) != o || i > 0 && p.Players[i-1].slot >= o.slot || o.Fresh && o.State.Vehicle == 0 && !sim.Internal.ValidPlayer(world, &o.State) {
			t.Fatalf("took the player %+v", o)
		}
	}
	for i := range p.Entities {
		e := &p.Entities[i].State
		if p.Entity(e.ID) != e || e.ID.IsPlayer() || !e.Position.Within(1e6) || hasUnsentBits(&world.Kind(e.Kind).State, e.Words[:]) {
			t.Fatalf("took the entity %+v", e)
		}
	}
	return p
}

// hasUnsentBits reports whether words have a bit set that is in no field which a client can be told.
func hasUnsentBits(layout *decl.Layout, words []uint32) bool {
	mask := grown(layout.KnownTo(decl.Owner), len(words))
	for i, word := range words {
		if word&^mask[i] != 0 {
			return true
		}
	}
	return false
}

// comesBack checks that the players of a snapshot survive another round trip through the codec.
func comesBack(t *testing.T, first *Snapshot) {
	p := &pair{baselines: NewBaselines(world), frame: sim.Frame{Players: []sim.Player{first.Local}}}
	for _, o := range first.Players {
		if o.Fresh && o.State.Vehicle == 0 && len(p.frame.Players) < 9 {
			p.frame.Players = append(p.frame.Players, o.State)
		}
	}
	if p.deliver(t, p.next(0, everyone(len(p.frame.Players)), 1100)) == nil {
		t.Fatal("a full snapshot was dropped")
	}
}

func FuzzSnapshots(f *testing.F) {
	packets := busySnapshots()
	f.Add(int32(Interval), uint8(Interval), packets[1].data, packets[2].data)
	f.Add(int32(-5), uint8(0), packets[0].data, packets[1].data)
	f.Add(int32(maxGapTicks+1), uint8(0), packets[0].data, []byte{0xff})
	f.Fuzz(func(t *testing.T, gap int32, age uint8, second, third []byte) {
		var d Decoder
		tick := packets[0].tick.Add(int(gap))
		for i, in := range []packet{packets[0], {tick: tick, age: int(age), data: second}, {tick: tick + Interval, age: Interval, data: third}} {
			if p := decodeChecked(t, world, &d, in); p != nil && i > 0 {
				comesBack(t, p)
			}
		}
	})
}

// gameSnapshots is busySnapshots for a game with state and kinds of its own.
func gameSnapshots() (packets []packet) {
	m := newMixedMatch(3, 1)
	m.open.Entities = m.open.Entities[:12]
	for range 3 {
		for range 15 {
			m.tick(true)
		}
		packets = append(packets, m.snapshot(true, MaxBytes))
		m.encoder.Ack(m.frame.Tick)
	}
	return packets
}

func FuzzSnapshotsOfAGame(f *testing.F) {
	packets := gameSnapshots()
	f.Add(packets[0].data, packets[1].data, packets[2].data)
	f.Fuzz(func(t *testing.T, first, second, third []byte) {
		var d Decoder
		for i, data := range [][]byte{first, second, third} {
			decodeChecked(t, mixedWorld, &d, packet{tick: packets[i].tick, age: packets[i].age, data: data})
		}
	})
}

func TestACutOrFlippedSnapshotIsRefusedOrValid(t *testing.T) {
	cutAndFlip(t, world, busySnapshots(), func(p *Snapshot) bool {
		return len(p.Entities) >= 5 && len(p.Players) >= 5 && p.Vehicle.ID != 0 && len(p.Markers) == 1
	})
	cutAndFlip(t, mixedWorld, gameSnapshots(), func(p *Snapshot) bool {
		return slices.ContainsFunc(p.Entities, func(e Entity) bool { return e.Exact })
	})
}

func cutAndFlip(t *testing.T, world *sim.World, packets []packet, isBusy func(*Snapshot) bool) {
	for i, whole := range packets {
		try := func(data []byte) *Snapshot {
			var d Decoder
			for _, in := range packets[:i] {
				decodeChecked(t, world, &d, in)
			}
			return decodeChecked(t, world, &d, packet{tick: whole.tick, age: whole.age, data: data})
		}
		if p := try(whole.data); p == nil || !isBusy(p) {
			t.Fatalf("snapshot %d gave %+v", i, p)
		}
		for at := range whole.data {
			if try(whole.data[:at]) != nil {
				t.Errorf("the first %d bytes of snapshot %d decoded", at, i)
			}
			for bit := range 8 {
				flipped := bytes.Clone(whole.data)
				flipped[at] ^= 1 << bit
				try(flipped)
			}
		}
	}
}
