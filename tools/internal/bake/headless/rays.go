package headless

import (
	"encoding/binary"
	"fmt"
	"os"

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

func readDistances(path string, count int) ([]float32, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	distances := make([]float32, count)
	if _, err := binary.Decode(content, binary.LittleEndian, distances); err != nil {
		return nil, fmt.Errorf("the engine did not cast every ray: %w", err)
	}
	return distances, nil
}
