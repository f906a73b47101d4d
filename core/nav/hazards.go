package nav

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav/internal/graph"
)

// InHazard reports whether a player who stands at some feet touches a trigger that harms, throws or teleports.
func (m *Mesh) InHazard(feet geom.Vec3) bool {
	profile := &m.graph.Profile
	return slices.ContainsFunc(m.hazards, func(o obstacle) bool {
		return o.distanceM(feet) < profile.RadiusM+graph.CellM && o.spans(feet.Y-standingGapM, feet.Y+profile.StandM)
	})
}
