package physbench

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// maxFileBytes is enough for the most triangles that a level can have.
const maxFileBytes = 9 * 4 * level.MaxTriangles

type ray struct{ origin, direction geom.Vec3 }

type workload struct {
	faces  []level.Face
	rays   []ray
	spawns []geom.Vec3
	// yaws has one for each player for each second, second by second.
	yaws []geom.Angle
	// distancesM is what Embree found for each ray, negative for a miss. It may be nil.
	distancesM []float32
}

func load(folder string) (w workload, err error) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return w, fmt.Errorf("%s is not a workload folder", folder)
	}
	vec := func(f []float32) geom.Vec3 { return geom.V(f[0], f[1], f[2]) }
	w.faces, err = readRecords(folder, "triangles.f32", 9, func(f []float32) level.Face {
		return level.Face{Triangle: geom.Triangle{A: vec(f), B: vec(f[3:]), C: vec(f[6:])}}
	})
	if err != nil {
		return w, err
	}
	w.rays, err = readRecords(folder, "rays.f32", 6, func(f []float32) ray { return ray{vec(f), vec(f[3:])} })
	if err != nil {
		return w, err
	}
	w.spawns, err = readRecords(folder, "spawns.f32", 3, vec)
	if err != nil {
		return w, err
	}
	w.yaws, err = readRecords(folder, "headings.f32", 2, func(f []float32) geom.Angle {
		yaw, _ := geom.Aim(geom.V(f[0], 0, f[1]))
		return yaw
	})
	if err != nil {
		return w, err
	}
	if len(w.yaws)%len(w.spawns) != 0 {
		return w, fmt.Errorf("%s has %d headings, which is no whole number of seconds for %d players",
			filepath.Join(folder, "headings.f32"), len(w.yaws), len(w.spawns))
	}
	w.distancesM, err = readRecords(folder, "hits.f32", 1, func(f []float32) float32 { return f[0] })
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return w, nil
	case err == nil && len(w.distancesM) != len(w.rays):
		return w, fmt.Errorf("%s has %d distances for %d rays", filepath.Join(folder, "hits.f32"), len(w.distancesM), len(w.rays))
	}
	return w, err
}

// readRecords reads a file of at least one record, each of so many little-endian floats.
func readRecords[T any](folder, name string, floats int, record func([]float32) T) ([]T, error) {
	path := filepath.Join(folder, name)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("%s is %d bytes; the limit is %d", path, info.Size(), maxFileBytes)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if len(file) == 0 || len(file)%(4*floats) != 0 {
		return nil, fmt.Errorf("%s is %d bytes, and must be one or more records of %d", path, len(file), 4*floats)
	}
	records := make([]T, len(file)/(4*floats))
	values := make([]float32, floats)
	for i := range records {
		for j := range values {
			values[j] = math.Float32frombits(binary.LittleEndian.Uint32(file[4*(i*floats+j):]))
			if !(math.Abs(float64(values[j])) <= 2*level.MaxCoordinateM) {
				return nil, fmt.Errorf("%s: record %d holds %g, which is out of range", path, i, values[j])
			}
		}
		records[i] = record(values)
	}
	return records, nil
}
