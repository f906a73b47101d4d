package level

import (
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/schema"
)

func encodeVec3(b *flatbuffers.Builder, v geom.Vec3) flatbuffers.UOffsetT {
	return schema.CreateVec3(b, v.X, v.Y, v.Z)
}

func encodeBlock(b *flatbuffers.Builder, k Block) flatbuffers.UOffsetT {
	return schema.CreateMapBlock(b, k.Center.X, k.Center.Y, k.Center.Z, k.Half.X, k.Half.Y, k.Half.Z, uint16(k.Yaw))
}

func encodeLadders(b *flatbuffers.Builder, ladders []Ladder) flatbuffers.UOffsetT {
	schema.MapStartLaddersVector(b, len(ladders))
	for _, l := range slices.Backward(ladders) {
		schema.CreateMapLadder(b, l.Foot.X, l.Foot.Y, l.Foot.Z, l.HeightM, l.WidthM, uint16(l.Yaw))
	}
	return b.EndVector(len(ladders))
}

func encodeTrigger(b *flatbuffers.Builder, t Trigger) flatbuffers.UOffsetT {
	name := b.CreateString(t.Name)
	values := encodeIfAny(b, t.Values, encodeValue)
	schema.MapTriggerStart(b)
	schema.MapTriggerAddName(b, name)
	schema.MapTriggerAddBlock(b, encodeBlock(b, t.Block))
	schema.MapTriggerAddValues(b, values)
	return schema.MapTriggerEnd(b)
}

func encodeValue(b *flatbuffers.Builder, v Value) flatbuffers.UOffsetT {
	name := b.CreateString(v.Name)
	text := b.CreateString(v.Text)
	schema.MapValueStart(b)
	schema.MapValueAddName(b, name)
	schema.MapValueAddKind(b, uint8(v.Kind))
	schema.MapValueAddNumber(b, v.Number)
	schema.MapValueAddText(b, text)
	schema.MapValueAddVector(b, encodeVec3(b, v.Vector))
	return schema.MapValueEnd(b)
}

func encodeWater(b *flatbuffers.Builder, w Water) flatbuffers.UOffsetT {
	name := b.CreateString(w.Name)
	schema.MapWaterStart(b)
	schema.MapWaterAddName(b, name)
	schema.MapWaterAddBlock(b, encodeBlock(b, w.Block))
	schema.MapWaterAddColor(b, w.Color)
	return schema.MapWaterEnd(b)
}

func encodeMover(b *flatbuffers.Builder, m Mover) flatbuffers.UOffsetT {
	name := b.CreateString(m.Name)
	schema.MapMoverStart(b)
	schema.MapMoverAddName(b, name)
	schema.MapMoverAddBlock(b, encodeBlock(b, m.Block))
	schema.MapMoverAddColor(b, m.Color)
	schema.MapMoverAddTravel(b, encodeVec3(b, m.Travel))
	schema.MapMoverAddHinge(b, encodeVec3(b, m.Hinge))
	schema.MapMoverAddSwingDeg(b, m.SwingDeg)
	schema.MapMoverAddTiltDeg(b, m.TiltDeg)
	schema.MapMoverAddSeconds(b, m.Seconds)
	schema.MapMoverAddPause(b, m.PauseS)
	schema.MapMoverAddUsable(b, m.Usable)
	return schema.MapMoverEnd(b)
}

func encodeDestructible(b *flatbuffers.Builder, d Destructible) flatbuffers.UOffsetT {
	name := b.CreateString(d.Name)
	schema.MapDestructibleStart(b)
	schema.MapDestructibleAddName(b, name)
	schema.MapDestructibleAddBlock(b, encodeBlock(b, d.Block))
	schema.MapDestructibleAddColor(b, d.Color)
	schema.MapDestructibleAddHealth(b, d.Health)
	return schema.MapDestructibleEnd(b)
}

func encodeVehicleSpawn(b *flatbuffers.Builder, v VehicleSpawn) flatbuffers.UOffsetT {
	vehicle := b.CreateString(v.Vehicle)
	schema.MapVehicleSpawnStart(b)
	schema.MapVehicleSpawnAddVehicle(b, vehicle)
	schema.MapVehicleSpawnAddGround(b, encodeVec3(b, v.Ground))
	schema.MapVehicleSpawnAddYaw(b, uint16(v.Yaw))
	return schema.MapVehicleSpawnEnd(b)
}

func encodeSector(b *flatbuffers.Builder, s Sector) flatbuffers.UOffsetT {
	name := b.CreateString(s.Name)
	schema.MapSectorStart(b)
	schema.MapSectorAddName(b, name)
	schema.MapSectorAddOrder(b, s.Order)
	schema.MapSectorAddBlock(b, encodeBlock(b, s.Block))
	return schema.MapSectorEnd(b)
}

func decodeBlock(b *schema.MapBlock) Block {
	return Block{decodeVec3(b.Center(nil)), decodeVec3(b.Half(nil)), geom.Angle(b.Yaw())}
}

// decodeFixtures must run under schema.Guard, which turns a table's missing struct into an error.
func decodeFixtures(m *schema.Map) Fixtures {
	return Fixtures{
		Ladders: decodeEach(m.LaddersLength(), m.Ladders, func(l *schema.MapLadder) Ladder {
			return Ladder{Foot: decodeVec3(l.Foot(nil)), Yaw: geom.Angle(l.Yaw()), HeightM: l.Height(), WidthM: l.Width()}
		}),
		Triggers: decodeEach(m.TriggersLength(), m.Triggers, func(t *schema.MapTrigger) Trigger {
			// One value over the limit is enough for the check to refuse the trigger.
			values := decodeEach(min(t.ValuesLength(), MaxValues+1), t.Values, decodeValue)
			return Trigger{Name: decodeName(t.Name()), Block: decodeBlock(t.Block(nil)), Values: values}
		}),
		Movers: decodeEach(m.MoversLength(), m.Movers, func(m *schema.MapMover) Mover {
			return Mover{
				Name: decodeName(m.Name()), Block: decodeBlock(m.Block(nil)), Color: m.Color(),
				Travel: decodeVec3(m.Travel(nil)), Hinge: decodeVec3(m.Hinge(nil)), SwingDeg: m.SwingDeg(), TiltDeg: m.TiltDeg(),
				Seconds: m.Seconds(), Usable: m.Usable(), PauseS: m.Pause(),
			}
		}),
		Destructibles: decodeEach(m.DestructiblesLength(), m.Destructibles, func(d *schema.MapDestructible) Destructible {
			return Destructible{Name: decodeName(d.Name()), Block: decodeBlock(d.Block(nil)), Color: d.Color(), Health: d.Health()}
		}),
		Vehicles: decodeEach(m.VehiclesLength(), m.Vehicles, func(v *schema.MapVehicleSpawn) VehicleSpawn {
			return VehicleSpawn{Vehicle: decodeName(v.Vehicle()), Ground: decodeVec3(v.Ground(nil)), Yaw: geom.Angle(v.Yaw())}
		}),
		Sectors: decodeEach(m.SectorsLength(), m.Sectors, func(s *schema.MapSector) Sector {
			return Sector{Name: decodeName(s.Name()), Order: s.Order(), Block: decodeBlock(s.Block(nil))}
		}),
		Waters: decodeEach(m.WatersLength(), m.Waters, func(w *schema.MapWater) Water {
			return Water{Name: decodeName(w.Name()), Block: decodeBlock(w.Block(nil)), Color: w.Color()}
		}),
	}
}

func decodeValue(v *schema.MapValue) Value {
	text := v.Text()
	return Value{
		Name: decodeName(v.Name()), Kind: ValueKind(v.Kind()), Number: v.Number(),
		Text: string(text[:min(len(text), MaxValueTextBytes+1)]), Vector: decodeVec3(v.Vector(nil)),
	}
}

func decodeEach[Stored, T any](count int, seek func(*Stored, int) bool, decode func(*Stored) T) (items []T) {
	var stored Stored
	for i := range count {
		seek(&stored, i)
		items = append(items, decode(&stored))
	}
	return items
}
