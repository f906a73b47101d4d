//go:build parity

package gdext

import (
	"github.com/salient-net/salient/core/recording/parity"
	"github.com/salient-net/salient/gdext/internal/godot"
)

// A parityRunner lets the parity tool simulate traces on Godot's main thread, with whatever the engine has done to
// that thread's floating-point state. Only a library built with the tag parity has it.
type parityRunner struct{}

func (*parityRunner) Free() {}

// serve runs the jobs, and returns the text of any error.
func (*parityRunner) serve(folder string) string {
	if err := parity.Serve(folder); err != nil {
		return err.Error()
	}
	return ""
}

func init() {
	godot.Register("SalientParity", "Object", func(godot.Object) *parityRunner { return &parityRunner{} },
		godot.Method("serve", (*parityRunner).serve, "folder"))
}
