package headless

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// A Ray is for Godot's own physics to cast.
type Ray struct{ From, To geom.Vec3 }

func writeRays(path string, rays []Ray) error {
	content, err := binary.Append(nil, binary.LittleEndian, rays)
	if err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}

// readHits reads a distance for each ray, then an index for each, and then the JSON list of the paths that those index.
func (r *Result) readHits(path string, count int) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	r.DistancesM = make([]float32, count)
	indices := make([]uint32, count)
	var paths []string
	reader := bytes.NewReader(content)
	err = cmp.Or(binary.Read(reader, binary.LittleEndian, r.DistancesM), binary.Read(reader, binary.LittleEndian, indices),
		json.NewDecoder(reader).Decode(&paths))
	if err == nil && int(slices.Max(indices)) >= len(paths) {
		err = errors.New("one names no node")
	}
	if err != nil {
		return fmt.Errorf("the engine did not cast every ray: %w", err)
	}
	for _, i := range indices {
		r.Colliders = append(r.Colliders, paths[i])
	}
	return nil
}
