package graph

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
)

func sample(t *testing.T) []byte {
	t.Helper()
	file, err := os.ReadFile("../../testdata/version1.snav")
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestAMeshThatIsCutShortOrOfAnotherVersionIsRefused(t *testing.T) {
	file := sample(t)
	for length := range file {
		if _, err := Decode(file[:length]); err == nil {
			t.Fatalf("the first %d of %d bytes decode", length, len(file))
		}
	}
	file[len(magic)]++
	if _, err := Decode(file); !errors.Is(err, ErrVersion) {
		t.Errorf("got %v", err)
	}
}

// The checksum is made anew, so that the changes reach the checks behind it.
func TestAChangedMeshIsRefusedOrSound(t *testing.T) {
	file := sample(t)
	header := len(magic) + 1 + binary.Size(Profile{})
	unpacker, err := zlib.NewReader(bytes.NewReader(file[header:]))
	if err != nil {
		t.Fatal(err)
	}
	body, _ := io.ReadAll(unpacker)
	random, refused := geom.Random(1), 0
	packer, _ := zlib.NewWriterLevel(nil, zlib.NoCompression)
	const tries = 1000
	for range tries {
		changed := slices.Clone(body)
		changed[random.Below(len(changed))] = byte(random.Below(256))
		packed := bytes.NewBuffer(slices.Clone(file[:header]))
		packer.Reset(packed)
		_, _ = packer.Write(changed)
		_ = packer.Close()
		g, err := Decode(packed.Bytes())
		if err != nil {
			refused++
			continue
		}
		for i := range g.Polygons {
			p := &g.Polygons[i]
			for _, portal := range g.Portals(int32(i)) {
				if from, until := p.Shared(portal.Side, &g.Polygons[portal.To]); portal.From < from || portal.Until > until || portal.From >= portal.Until {
					t.Fatalf("the polygon %+v has the portal %+v", p, portal)
				}
			}
		}
	}
	if refused == 0 || refused == tries {
		t.Errorf("%d of %d were refused", refused, tries)
	}
}

func TestZonesAreWhatLinksConnectBothWays(t *testing.T) {
	z := NewZones(5, [][2]int32{{0, 1}, {1, 2}, {2, 0}, {2, 3}, {4, 0}})
	if z.Count != 3 || z.Of[0] != z.Of[1] || z.Of[1] != z.Of[2] || z.Of[3] >= z.Of[0] || z.Of[4] <= z.Of[0] {
		t.Errorf("got %+v", z)
	}
	if !slices.Equal(z.Exits(z.Of[0]), []int32{z.Of[3]}) {
		t.Errorf("the ring leads to %v", z.Exits(z.Of[0]))
	}
}
