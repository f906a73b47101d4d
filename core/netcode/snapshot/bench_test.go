package snapshot

import (
	"fmt"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// Three cases: a usual number of entities, ten times that, and the maximum.
func BenchmarkDecode(b *testing.B) {
	for _, size := range []struct{ players, entities int }{{50, 500}, {500, 5000}, {sim.MaxPlayers, sim.EntitySlots}} {
		b.Run(fmt.Sprintf("players=%d/entities=%d", size.players, size.entities), func(b *testing.B) {
			p := newPair(size.players, 1)
			interest := Interest{Players: everyone(size.players), Entities: &EntitySet{}}
			for i := range size.entities {
				id := sim.NewID(sim.FirstEntitySlot+i, 1)
				p.frame.Entities = append(p.frame.Entities, sim.Entity{ID: id, Kind: sim.Buildable, Position: geom.V(float32(i%99), 0, 0), Rotation: geom.Quat{W: 1}})
				interest.Entities.Add(id.Slot())
			}
			var last packet
			for complete := 0; complete < keptSnapshots; {
				for range Interval {
					p.frame.Tick++
					p.baselines.Add(&p.frame)
				}
				age, data := p.encode(interest, 1100)
				last = packet{tick: p.frame.Tick, age: age, data: slices.Clone(data)}
				decoded, err := p.decoder.Decode(world, last.tick, age, data)
				if err != nil {
					b.Fatal(err)
				}
				if len(decoded.Entities) == size.entities {
					complete++
				}
				p.encoder.Ack(last.tick)
			}
			b.ReportAllocs()
			for b.Loop() {
				last.tick += Interval
				if _, err := p.decoder.Decode(world, last.tick, last.age, last.data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
