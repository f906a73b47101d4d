package snapshot

import (
	"testing"
	"unsafe"

	"github.com/salient-net/salient/core/sim"
)

func TestGodotGetsTheSameOfARemotePlayerAsOfTheLocalOne(t *testing.T) {
	for _, f := range GodotFields() {
		var p sim.Player
		f.field.set(unsafe.Pointer(&p), uint32(min(5, 1<<f.field.bits-1)))
		remote := seen(p)
		if got, want := f.Get(&remote), f.Get(&p); got != want || want == 0 {
			t.Errorf("%s is %d for the local player and %d for others: its row must be marked seen", f.Name, want, got)
		}
	}
}
