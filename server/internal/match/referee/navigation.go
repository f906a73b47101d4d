package referee

import "github.com/salient-net/salient/core/nav"

// SetNavigation gives the mode the level's navigation mesh, as mode.Match.Mesh.
func (s *Setup) SetNavigation(mesh func() *nav.Mesh) { s.match.Mesh = mesh }
