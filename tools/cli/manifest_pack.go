package cli

import (
	"crypto/sha256"
	"io"
	"os"
	"path"

	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/tools/internal/bake/pck"
)

// scanPack lists an exported game. Names that start with a dot are included, as textures, meshes and scenes are
// under .godot.
func (m *manifestCommand) scanPack(size int64) (manifest.Manifest, error) {
	source, err := os.Open(m.Source)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	files, err := pck.List(source, size)
	if err != nil {
		return nil, err
	}
	list := manifest.Manifest{}
	for _, file := range files {
		if m.excludesAnyOf(file.Path) {
			continue
		}
		sum := sha256.New()
		if _, err := io.Copy(sum, file.Content); err != nil {
			return nil, err
		}
		list[file.Path] = [sha256.Size]byte(sum.Sum(nil))
	}
	return list, withExcludeHint(list.Validate())
}

// excludesAnyOf tests a file and each folder that it is in.
func (m *manifestCommand) excludesAnyOf(name string) bool {
	parent := path.Dir(name)
	return parent != name && (m.excludes(name) || m.excludesAnyOf(parent))
}
