package gdext

import "testing"

func TestEveryExampleStandsAloneAndPlays(t *testing.T) {
	project := addAddon(t, cloneDemo(t))
	project.Copy("testdata", "test")
	// With --verbose, Godot would report the names of its own types as unclaimed after this run.
	run := project.Start(2*60*60, "--max-fps", "60", "--script", "test/examples.gd")
	run.Await("done")
	run.Finish()
}
