// Package version owns the number of this release, and the line that each program prints for --version.
//
// Its API is not stable: only other parts of Salient should import it.
package version

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// The packaging scripts read this line, and a test checks that the addon's plugin.cfg matches it.
const release = "0.1.0"

const module = "github.com/salient-net/salient"

// Line describes the running program. A client can join a server of the same protocol and
// simulation, whatever their releases.
func Line(program string) string {
	build, _ := debug.ReadBuildInfo()
	return fmt.Sprintf("%s %s (%s%s/%s, protocol %d, simulation %d)",
		program, release, origin(build), runtime.GOOS, runtime.GOARCH, wire.Protocol, sim.Version)
}

// origin describes the commit that the program was built from. In a game's own server that is the game's commit.
func origin(build *debug.BuildInfo) (text string) {
	if build == nil {
		return ""
	}
	if path := build.Main.Path; path != "" && path != module {
		text = "in " + path + ", "
	}
	noted := map[string]string{}
	for _, setting := range build.Settings {
		noted[setting.Key] = setting.Value
	}
	commit := noted["vcs.revision"]
	if commit == "" {
		return text
	}
	text += fmt.Sprintf("commit %.12s", commit)
	if noted["vcs.modified"] == "true" {
		text += " with changes"
	}
	return text + ", "
}
