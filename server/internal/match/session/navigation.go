package session

import "github.com/salient-net/salient/core/nav"

// SetNavigation sets the arena's Navigation, and gives it to the mode too.
func (a *Arena) SetNavigation(mesh func() *nav.Mesh) {
	a.Navigation = mesh
	a.setup.SetNavigation(mesh)
}
