package dial

import (
	"context"
	"io/fs"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
)

// LocalMaps returns what finds the built-in maps, and the .smap files in a tree, which may be nil.
func LocalMaps(files fs.FS) client.MapFinder {
	return func(ctx context.Context, spec client.MapSpec) *level.Level {
		l := maps.FindBuiltIn(spec.Name, spec.Hash)
		if l == nil && files != nil {
			l = maps.FindFile(ctx, files, spec.Name, spec.Hash, spec.FileBytes, *spec.Rules)
		}
		return l
	}
}
