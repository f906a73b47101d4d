package swarm

import (
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/nav/navcache"
	"github.com/salient-net/salient/core/sim"
)

// routes gets one bot its navigator, for each map that it plays on. All bots share the map's mesh.
type routes struct {
	loader *navcache.Background
	// failed is told why a map has no mesh, on any goroutine.
	failed func(error)

	world     *sim.World
	mesh      func() *nav.Mesh
	navigator *nav.Navigator
}

// navigatorFor returns nil for a nil world, and until the mesh is ready.
func (r *routes) navigatorFor(world *sim.World) *nav.Navigator {
	if world == nil {
		return nil
	}
	if world != r.world {
		r.world = world
		r.mesh = r.loader.Mesh(world, r.failed)
		r.navigator = nil
	}
	if r.navigator == nil {
		if mesh := r.mesh(); mesh != nil {
			r.navigator = nav.NewNavigator(mesh, world)
		}
	}
	return r.navigator
}
