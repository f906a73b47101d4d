package snapshot

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

// MaxMarkers is how many markers one snapshot holds.
const MaxMarkers = 1<<markerCountBits - 1

const (
	markerCountBits = 3
	markerSlotOrder = 6
	markerYawBits   = 4
	metres          = geom.Grid(1)
)

// The Golomb orders of a marker's offset from the client's own player, for each axis.
var markerOrders = [...]int{7, 3, 7}

// maxMarkersBits is the size of the most markers, each as far from the client's own player as any two can be.
var maxMarkersBits = func() int {
	const flags = 2
	const farthestM = 4 * level.MaxCoordinateM // the simulation keeps players within twice a map's extent
	size := golombBits(sim.MaxPlayers-1, markerSlotOrder) + markerYawBits + flags
	for _, order := range markerOrders {
		size += golombBits(bitio.Fold(farthestM), order)
	}
	return markerCountBits + MaxMarkers*size
}()

// A Marker is a teammate's position, to the metre. It needs no baseline, and a lost one is soon replaced.
type Marker struct {
	Slot            int
	Feet            geom.Vec3
	Yaw             geom.Angle
	Alive, Embarked bool
}

func writeMarkers(w *bitio.Writer, f *sim.Frame, local *sim.Player, slots []int) {
	w.Bits(uint32(len(slots)), markerCountBits)
	for _, slot := range slots {
		p := &f.Players[slot]
		w.Uint(uint32(slot), markerSlotOrder)
		for axis, order := range markerOrders {
			w.Int(metres.Index(p.Feet.Axis(axis))-metres.Index(local.Feet.Axis(axis)), order)
		}
		w.Bits((uint32(p.Yaw)+1<<(15-markerYawBits))>>(16-markerYawBits), markerYawBits)
		w.Bool(p.Alive())
		w.Bool(p.Vehicle != 0)
	}
}

func (s *Snapshot) readMarkers(r *reader) error {
	for range r.Bits(markerCountBits) {
		slot := r.Uint(markerSlotOrder)
		if slot >= sim.MaxPlayers {
			return errSlot
		}
		var at [len(markerOrders)]float32
		for axis, order := range markerOrders {
			at[axis] = metres.Value(r.Int(order) + metres.Index(s.Local.Feet.Axis(axis)))
		}
		yaw := geom.Angle(r.Bits(markerYawBits) << (16 - markerYawBits))
		s.Markers = append(s.Markers, Marker{int(slot), geom.V(at[0], at[1], at[2]), yaw, r.Bool(), r.Bool()})
	}
	return nil
}
