//go:build parity

package gdext

import (
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/parity"
	"github.com/salient-net/salient/core/recording/samplegame"
	"github.com/salient-net/salient/gdext/internal/godot"
)

// A parityRunner lets the parity tool simulate traces on Godot's main thread, with whatever the engine has done to
// that thread's floating-point state. Only a library built with the tag parity has it.
type parityRunner struct{ build recording.Build }

func (*parityRunner) Free() {}

// serve runs the jobs, and returns the text of any error.
func (p *parityRunner) serve(folder string) string {
	if err := parity.Serve(folder, p.build); err != nil {
		return err.Error()
	}
	return ""
}

// registerParity lets the runner play traces of the library's game, and those of Salient's own checkout.
func registerParity(g *game.Game) {
	build := recording.BuildOf(g, samplegame.Game, nil)
	godot.Register("SalientParity", "Object", func(godot.Object) *parityRunner { return &parityRunner{build} },
		godot.Method("serve", (*parityRunner).serve, "folder"))
}
