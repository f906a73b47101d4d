package manifest_test

import (
	"context"
	"fmt"
	"testing/fstest"

	"github.com/salient-net/salient/core/manifest"
)

func ExampleFiles_Scan() {
	game := fstest.MapFS{"models/hedge.glb": {Data: []byte("thick")}, ".godot/cache": {}}
	list, err := manifest.Files{FS: game}.Scan(context.Background(), nil)
	fmt.Println(list.Paths(), err)
	// Output: [models/hedge.glb] <nil>
}
