package godot

// #include "bridge.h"
import "C"

// Vector2 has the memory layout of Godot's Vector2 in a single-precision engine.
type Vector2 struct{ X, Y float32 }

// Vector3 has the memory layout of Godot's Vector3 in a single-precision engine.
type Vector3 struct{ X, Y, Z float32 }

// Color has the memory layout of Godot's Color.
type Color struct{ R, G, B, A float32 }

// RGB returns the opaque colour 0xRRGGBB.
func RGB(rgb uint32) Color {
	channel := func(shift int) float32 { return float32(uint8(rgb>>shift)) / 255 }
	return Color{R: channel(16), G: channel(8), B: channel(0), A: 1}
}

// Array becomes an untyped Godot Array. A nil element is null.
type Array []any

// Dictionary becomes a Godot Dictionary, with its keys in sorted order.
type Dictionary map[string]any

// Entries becomes a Godot Dictionary, with its keys in this order.
type Entries []Entry

// An Entry is one of Entries.
type Entry struct {
	Key   string
	Value any
}

// IndexedMeshArrays is MeshArrays for triangles that share their vertices.
func IndexedMeshArrays(vertices, normals []Vector3, colors []Color, indices []int32) Array {
	arrays := MeshArrays(vertices, normals, colors)
	arrays[C.GD_ARRAY_INDEX] = indices
	return arrays
}

// MeshArrays lays out unindexed triangles as ArrayMesh.add_surface_from_arrays takes them.
func MeshArrays(vertices, normals []Vector3, colors []Color) Array {
	arrays := make(Array, C.GD_ARRAY_MAX)
	arrays[C.GD_ARRAY_VERTEX] = vertices
	arrays[C.GD_ARRAY_NORMAL] = normals
	arrays[C.GD_ARRAY_COLOR] = colors
	return arrays
}
