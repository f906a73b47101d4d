package gdext

import (
	"net/netip"
	"testing"
)

func TestEveryExampleStandsAloneAndPlays(t *testing.T) {
	run := play(t, addAddon(t, cloneDemo(t)), "examples.gd", netip.AddrPort{})
	run.Await("done")
	run.Finish()
}
