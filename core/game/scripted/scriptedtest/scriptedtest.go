// Package scriptedtest has a game of five mechanics in GDScript, for tests and benchmarks: double_jump, grapple and
// stamina for players, and jump_pad and health_pack for triggers.
//
// Its API is not stable: only other parts of Salient should import it.
package scriptedtest

import (
	"embed"
	"testing"

	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/script"
)

//go:embed game/*.gd modes/*.gd
var embedded embed.FS

// Files returns the scripts.
func Files() []script.File { return read("game") }

// Modes returns the scripts of two modes: gun_game, and the library's capture_the_flag with the entity flag.
func Modes() []script.File {
	files, err := library.With(read("modes"), "capture_the_flag")
	if err != nil {
		panic(err)
	}
	return files
}

func read(folder string) (files []script.File) {
	entries, _ := embedded.ReadDir(folder) // what is embedded can be read
	for _, entry := range entries {
		source, _ := embedded.ReadFile(folder + "/" + entry.Name())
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
