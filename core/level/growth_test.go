package level_test

import (
	"fmt"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/wire"
)

// hills is rough ground of 600,000 triangles for each of times.
func hills(times int) (source level.Source) {
	at := func(x, z int) geom.Vec3 {
		random := geom.Random(x<<16 | z)
		return geom.V(float32(x), random.Float(), float32(z))
	}
	for x := range 300 * times {
		for z := range 1000 {
			a := at(x, z)
			b := at(x, z+1)
			c := at(x+1, z+1)
			d := at(x+1, z)
			source.Faces = append(source.Faces,
				level.Face{Triangle: geom.Triangle{A: a, B: b, C: c}}, level.Face{Triangle: geom.Triangle{A: a, B: c, C: d}})
		}
	}
	return source
}

// BenchmarkGrowth follows a map from the baker to a client, for docs/reference/limits.md.
func BenchmarkGrowth(b *testing.B) {
	for _, times := range []int{1, 10} {
		source := hills(times)
		baked, err := level.Bake(source)
		if err != nil {
			b.Fatal(err)
		}
		file := baked.Encode()
		hash, stream, err := wire.PackMap(file)
		if err != nil {
			b.Fatal(err)
		}
		measure := func(job string, work func() error) {
			b.Run(fmt.Sprintf("%s/%dx", job, times), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := work(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		measure("bake", func() error {
			_, err := level.Bake(source)
			return err
		})
		measure("unpack", func() error {
			_, err := wire.Unpack(hash, len(file), stream)
			return err
		})
		measure("load", func() error {
			_, err := level.Decode(file)
			return err
		})
	}
}
