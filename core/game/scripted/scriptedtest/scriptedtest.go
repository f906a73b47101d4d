// Package scriptedtest has a game of five mechanics in GDScript, for tests and benchmarks: double_jump, grapple and
// stamina for players, and jump_pad and health_pack for triggers.
package scriptedtest

import (
	"embed"
	"testing"

	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/script"
)

//go:embed game/*.gd
var embedded embed.FS

// Files returns the scripts.
func Files() (files []script.File) {
	entries, _ := embedded.ReadDir("game") // what is embedded can be read
	for _, entry := range entries {
		source, _ := embedded.ReadFile("game/" + entry.Name())
		files = append(files, script.File{Path: entry.Name(), Source: source})
	}
	return files
}

// Game returns the built-in game with the scripts, and with any more that are given.
func Game(t testing.TB, more ...script.File) *scripted.Game {
	t.Helper()
	g, err := scripted.Compile(nil, append(Files(), more...))
	if err != nil {
		t.Fatal(err)
	}
	return g
}
