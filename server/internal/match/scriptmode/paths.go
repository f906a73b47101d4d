package scriptmode

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav"
)

// paths is the memory of a script's searches.
type paths struct {
	route   []nav.Waypoint
	corners []geom.Vec3
}

// HasNavigation implements scripted.ModePaths.
func (r *runner) HasNavigation() bool { return r.match.Navigator() != nil }

// FindPath implements scripted.ModePaths.
func (r *runner) FindPath(from, to geom.Vec3) []geom.Vec3 {
	p, navigator := &r.paths, r.match.Navigator()
	if navigator == nil {
		return nil
	}
	var arrives bool
	p.route, arrives = navigator.Path(p.route, from, to, nav.Agent{})
	if !arrives {
		return nil
	}
	p.corners = p.corners[:0]
	for i := range p.route {
		p.corners = append(p.corners, p.route[i].Feet)
	}
	return p.corners
}
