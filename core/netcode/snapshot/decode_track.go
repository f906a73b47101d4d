package snapshot

import (
	"cmp"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// A TrackPoint is one moment of a decoded track.
type TrackPoint struct {
	Tick sim.Tick
	// Player has the fields that other clients see, and HeightCm and AimTicks. Yaw and Pitch include the recoil.
	Player sim.Player
	// Vehicle is the one that they are in. Its ID is zero if there is none.
	Vehicle sim.Entity
	// Shot is the last that they have fired since the point before, if their count of shots differs from that one's.
	Shot sim.Muzzle
}

// DecodeTrack reads what Tracks.Encode wrote, for a track that ends at a tick. It has at least two points, oldest
// first.
func DecodeTrack(world *sim.World, end sim.Tick, data []byte) ([]TrackPoint, error) {
	r := newReader(data, nil)
	count := r.Uint(0)
	if count < 2 || count > MaxTrackTicks/Interval+2 {
		return nil, errImpossible
	}
	codec := newTables(world.Declaration()).player[toAll]
	track := trackReader{world: world, r: &r, codec: &codec, words: slices.Clone(codec.initial)}
	points := make([]TrackPoint, count)
	for i := range points {
		if err := track.read(&points[i], i == 0); err != nil {
			return nil, err
		}
	}
	for i := range points {
		points[i].Tick = end.Add(points[i].Tick.Since(track.last.tick))
	}
	return points, r.Finish()
}

// A trackReader reads one sample after another. Their ticks count from the first.
type trackReader struct {
	world *sim.World
	r     *reader
	codec *wordCodec
	last  sample
	words []uint32
}

func (t *trackReader) read(point *TrackPoint, isFirst bool) error {
	r := t.r
	base, now := t.last, &t.last
	age := 0
	if !isFirst {
		age = Interval - int(min(r.Uint(0), Interval))
		if age == 0 {
			return errImpossible
		}
	}
	now.tick = base.tick.Add(age)
	point.Tick = now.tick
	m, err := playerCodec.read(r, &base.player, &now.player, age)
	if err = cmp.Or(err, t.codec.readIfChanged(r, t.words)); err != nil || m != 0 {
		return errField
	}
	for i, was := range base.own {
		if r.Bool() {
			now.own[i] = uint16(readChange(&r.Reader, uint64(was), 16))
		}
	}
	p := &point.Player
	playerCodec.restore(&now.player, p)
	t.codec.restore(p.Words[:], t.words)
	p.Yaw = geom.Angle(now.own[0])
	p.Pitch = geom.Angle(now.own[1])
	p.HeightCm = now.own[2]
	p.AimTicks = now.own[3]
	now.shots = p.Shots
	now.vehicleID = p.Vehicle
	if !sim.Internal.ValidPlayer(t.world, p) {
		return errImpossible
	}
	if age > 0 && now.shots != base.shots {
		offset := geom.V(t.metres(), t.metres(), t.metres())
		yaw := geom.Angle(r.Bits(16))
		point.Shot = sim.Muzzle{From: p.Feet.Add(offset), Direction: geom.Direction(yaw, geom.Angle(r.Bits(16)))}
		if !offset.Within(2 * maxShotM) {
			return errImpossible
		}
	}
	if now.vehicleID == 0 {
		return nil
	}
	if now.vehicleID != base.vehicleID {
		base.vehicle = zeroState
		age = 0
	}
	return t.readVehicle(&point.Vehicle, &base.vehicle, age)
}

func (t *trackReader) metres() float32 { return geom.Centimetres.Value(t.r.Int(shotOrder)) }

func (t *trackReader) readVehicle(vehicle *sim.Entity, base *state, age int) error {
	codec := &entityCodecs[vehicleClass]
	if m, err := codec.read(t.r, base, &t.last.vehicle, age); err != nil || m != 0 {
		return errField
	}
	codec.restore(&t.last.vehicle, vehicle)
	vehicle.Kind = sim.Vehicle
	vehicle.ID = t.last.vehicleID
	if slot := vehicle.ID.Slot(); vehicle.ID.IsPlayer() || slot >= sim.FirstEntitySlot+sim.EntitySlots || !sim.Internal.ValidEntity(t.world, vehicle) {
		return errImpossible
	}
	return nil
}
