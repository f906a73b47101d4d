package level

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
	"github.com/salient-net/salient/schema"
)

// Encode returns the level as a .smap file; schema/map.fbs describes the format.
func (l *Level) Encode() []byte {
	mesh, shape := l.tree.Mesh(), l.tree.Shape()
	b := flatbuffers.NewBuilder(12*len(mesh.Vertices) + 13*len(mesh.Corners) + len(shape) + 1<<17)

	name := b.CreateString(l.name)
	schema.MapStartVerticesVector(b, len(mesh.Vertices))
	for _, v := range slices.Backward(mesh.Vertices) {
		schema.CreateVec3(b, v.X, v.Y, v.Z)
	}
	vertices := b.EndVector(len(mesh.Vertices))
	corners := encodeCorners(b, mesh.Corners)
	surfaceOf := b.CreateByteVector(l.surfaceOf)
	surfaces := encodeTables(b, l.surfaces, encodeSurface)
	tree := b.CreateByteVector(shape)
	schema.MapStartSpawnsVector(b, len(l.spawns))
	for _, s := range slices.Backward(l.spawns) {
		schema.CreateMapSpawn(b, s.Feet.X, s.Feet.Y, s.Feet.Z, uint16(s.Yaw), s.Team)
	}
	spawns := b.EndVector(len(l.spawns))
	ladders := encodeLadders(b, l.fixtures.Ladders)
	triggers := encodeTables(b, l.fixtures.Triggers, encodeTrigger)
	movers := encodeTables(b, l.fixtures.Movers, encodeMover)
	destructibles := encodeTables(b, l.fixtures.Destructibles, encodeDestructible)
	vehicles := encodeTables(b, l.fixtures.Vehicles, encodeVehicleSpawn)
	sectors := encodeIfAny(b, l.fixtures.Sectors, encodeSector)
	spawnNames := encodeSpawnNames(b, l.spawns)
	waters := encodeIfAny(b, l.fixtures.Waters, encodeWater)
	heightFields := encodeIfAny(b, l.heightFields, encodeHeightField)
	patches := encodePatches(b, mesh.Patches)
	var navigation flatbuffers.UOffsetT
	if len(l.navigation) > 0 {
		navigation = b.CreateByteVector(l.navigation)
	}

	schema.MapStart(b)
	schema.MapAddVersion(b, l.version())
	schema.MapAddName(b, name)
	schema.MapAddVertices(b, vertices)
	schema.MapAddCorners(b, corners)
	schema.MapAddTriangleSurfaces(b, surfaceOf)
	schema.MapAddSurfaces(b, surfaces)
	schema.MapAddTree(b, tree)
	schema.MapAddSpawns(b, spawns)
	schema.MapAddLadders(b, ladders)
	schema.MapAddTriggers(b, triggers)
	schema.MapAddMovers(b, movers)
	schema.MapAddDestructibles(b, destructibles)
	schema.MapAddVehicles(b, vehicles)
	schema.MapAddSectors(b, sectors)
	schema.MapAddSpawnNames(b, spawnNames)
	schema.MapAddWaters(b, waters)
	schema.MapAddHeightFields(b, heightFields)
	schema.MapAddPatches(b, patches)
	schema.MapAddNavigation(b, navigation)
	if l.origin != (geom.Vec3d{}) {
		schema.MapAddOrigin(b, encodeVec3d(b, l.origin))
	}
	schema.FinishMapBuffer(b, schema.MapEnd(b))
	return binary.LittleEndian.AppendUint32(b.FinishedBytes(), crc32.ChecksumIEEE(b.FinishedBytes()))
}

// version returns the oldest version of the format that holds the level. A map's hash names it to clients, in replays
// and in manifests, so one that needs nothing new must keep its bytes.
func (l *Level) version() schema.MapVersion {
	hasValues := slices.ContainsFunc(l.fixtures.Triggers, func(t Trigger) bool { return len(t.Values) > 0 })
	if hasValues || len(l.heightFields) > 0 || len(l.fixtures.Waters) > 0 || len(l.navigation) > 0 || l.origin != (geom.Vec3d{}) {
		return schema.MapVersionCurrent
	}
	return schema.MapVersionFirst
}

func encodeVec3d(b *flatbuffers.Builder, v geom.Vec3d) flatbuffers.UOffsetT {
	return schema.CreateVec3d(b, v.X, v.Y, v.Z)
}

func decodeVec3d(v *schema.Vec3d) geom.Vec3d { return geom.Vec3d{X: v.X(), Y: v.Y(), Z: v.Z()} }

func encodeCorners(b *flatbuffers.Builder, corners [][3]uint32) flatbuffers.UOffsetT {
	back := make([]uint32, 0, 3*len(corners))
	used := uint32(0)
	for _, triangle := range corners {
		for _, vertex := range triangle {
			back = append(back, used-vertex)
			used = max(used, vertex+1)
		}
	}
	schema.MapStartCornersVector(b, len(back))
	for _, n := range slices.Backward(back) {
		b.PlaceUint32(n)
	}
	return b.EndVector(len(back))
}

func encodeTables[T any](b *flatbuffers.Builder, items []T, encode func(*flatbuffers.Builder, T) flatbuffers.UOffsetT) flatbuffers.UOffsetT {
	tables := make([]flatbuffers.UOffsetT, len(items))
	for i, item := range items {
		tables[i] = encode(b, item)
	}
	return b.CreateVectorOfTables(tables)
}

// encodeIfAny leaves out an empty list. An absent list takes no bytes, so it leaves a map's hash alone.
func encodeIfAny[T any](b *flatbuffers.Builder, items []T, encode func(*flatbuffers.Builder, T) flatbuffers.UOffsetT) flatbuffers.UOffsetT {
	if len(items) == 0 {
		return 0
	}
	return encodeTables(b, items, encode)
}

func encodeSurface(b *flatbuffers.Builder, surface Surface) flatbuffers.UOffsetT {
	name := b.CreateString(surface.Name)
	schema.MapSurfaceStart(b)
	schema.MapSurfaceAddName(b, name)
	schema.MapSurfaceAddColor(b, surface.Color)
	return schema.MapSurfaceEnd(b)
}

// encodeSpawnNames leaves the list out if no point has a name.
func encodeSpawnNames(b *flatbuffers.Builder, spawns []Spawn) flatbuffers.UOffsetT {
	if !slices.ContainsFunc(spawns, func(s Spawn) bool { return s.Name != "" }) {
		return 0
	}
	return encodeTables(b, spawns, func(b *flatbuffers.Builder, s Spawn) flatbuffers.UOffsetT { return b.CreateString(s.Name) })
}

// Decode loads a .smap file. It trusts nothing in it, and keeps no reference to it.
func Decode(file []byte) (*Level, error) {
	const headerBytes = 8
	if len(file) > MaxFileBytes {
		return nil, fmt.Errorf("the map is %d bytes; the limit is %d", len(file), MaxFileBytes)
	}
	if len(file) < headerBytes+crc32.Size || !schema.MapBufferHasIdentifier(file) {
		return nil, errors.New("not a baked map (make one with `salient bake`)")
	}
	body := file[:len(file)-crc32.Size]
	sum := file[len(file)-crc32.Size:]
	if crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(sum) {
		return nil, errors.New("the map is damaged or cut short: its checksum is wrong")
	}
	return decodeBody(body)
}

func decodeBody(body []byte) (l *Level, err error) {
	defer schema.Guard(&err)
	var m schema.Map
	m.Init(schema.Root(body))
	switch v := m.Version(); {
	case v == schema.MapVersionNone:
		return nil, schema.ErrMalformed
	case v > schema.MapVersionCurrent:
		return nil, fmt.Errorf("the map has format version %d, and this build reads up to version %d; update Salient, or bake the level with this build",
			v, schema.MapVersionCurrent)
	}
	if err := checkCounts(&m, len(body)); err != nil {
		return nil, err
	}
	decoded := decodeMetadata(&m)
	if err := decoded.checkMetadata(); err != nil {
		return nil, err
	}
	mesh, err := decodeMesh(&m)
	if err != nil {
		return nil, err
	}
	mesh.Patches = decodePatches(&m)
	mesh.Fields, err = decodeHeightFields(&m, len(body))
	if err != nil {
		return nil, err
	}
	if err := decoded.setTree(mesh, m.TreeBytes()); err != nil {
		return nil, err
	}
	return decoded, nil
}

// checkCounts runs before anything is allocated, so that memory stays in proportion to the file.
func checkCounts(m *schema.Map, fileBytes int) error {
	triangles := m.TriangleSurfacesLength()
	switch {
	case m.SpawnNamesLength() != 0 && m.SpawnNamesLength() != m.SpawnsLength():
		return schema.ErrMalformed
	case m.CornersLength() != 3*triangles:
		return fmt.Errorf("the map has %d corners for %d triangles", m.CornersLength(), triangles)
	case 12*m.VerticesLength()+12*triangles+4*m.PatchesLength() > fileBytes:
		return schema.ErrMalformed
	}
	for _, err := range []error{
		checkTriangleCount(triangles, m.HeightFieldsLength()),
		checkCount("patches", m.PatchesLength(), maxPatches),
		checkCount("height fields", m.HeightFieldsLength(), MaxHeightFields),
		checkCount("vertices", m.VerticesLength(), 3*triangles),
		checkCount("surfaces", m.SurfacesLength(), MaxSurfaces),
		checkCount("spawn points", m.SpawnsLength(), MaxSpawns),
		checkCount("bodies of water", m.WatersLength(), MaxWaters),
		checkNavigationSize(m.NavigationLength()),
		checkFixtureCounts(m.LaddersLength(), m.TriggersLength(), m.MoversLength(), m.DestructiblesLength(), m.VehiclesLength(), m.SectorsLength()),
	} {
		if err != nil {
			return err
		}
	}
	return nil
}

// decodeName keeps one byte over the limit, which is enough for the check to refuse a name.
func decodeName(b []byte) string { return string(b[:min(len(b), MaxNameBytes+1)]) }

func decodeMetadata(m *schema.Map) *Level {
	l := &Level{name: decodeName(m.Name()), surfaceOf: slices.Clone(m.TriangleSurfacesBytes()), fixtures: decodeFixtures(m)}
	l.navigation = slices.Clone(m.NavigationBytes())
	if origin := m.Origin(nil); origin != nil {
		l.origin = decodeVec3d(origin)
	}
	var surface schema.MapSurface
	for i := range m.SurfacesLength() {
		m.Surfaces(&surface, i)
		l.surfaces = append(l.surfaces, Surface{decodeName(surface.Name()), surface.Color()})
	}
	var spawn schema.MapSpawn
	for i := range m.SpawnsLength() {
		m.Spawns(&spawn, i)
		l.spawns = append(l.spawns, Spawn{Feet: decodeVec3(spawn.Feet(nil)), Yaw: geom.Angle(spawn.Yaw()), Team: spawn.Team()})
	}
	for i := range m.SpawnNamesLength() {
		l.spawns[i].Name = decodeName(m.SpawnNames(i))
	}
	return l
}

func decodeVec3(v *schema.Vec3) geom.Vec3 { return geom.V(v.X(), v.Y(), v.Z()) }

func decodeMesh(m *schema.Map) (bvh.Mesh, error) {
	mesh := bvh.Mesh{Vertices: make([]geom.Vec3, m.VerticesLength()), Corners: make([][3]uint32, m.CornersLength()/3)}
	var v schema.Vec3
	for i := range mesh.Vertices {
		m.Vertices(&v, i)
		mesh.Vertices[i] = decodeVec3(&v)
		if err := checkPoint("vertex", i, mesh.Vertices[i]); err != nil {
			return mesh, err
		}
	}
	used := uint32(0)
	for i := range m.CornersLength() {
		back := m.Corners(i)
		if back > used || int(used-back) >= len(mesh.Vertices) {
			return mesh, fmt.Errorf("triangle %d names a vertex that does not exist", i/3)
		}
		mesh.Corners[i/3][i%3] = used - back
		if back == 0 {
			used++
		}
	}
	return mesh, nil
}
