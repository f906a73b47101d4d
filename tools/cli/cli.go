// Package cli is the salient command, which holds the tools that go with the server. Each subcommand is a field of
// commands and has a file of its own; the work is done by the packages under tools/internal.
package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/salient-net/salient/core/common/version"
	"github.com/salient-net/salient/core/game"
)

type commands struct {
	Version kong.VersionFlag `help:"Print the version, and exit."`

	Admin    adminCommand      `cmd:"" help:"Run a server of your own: players, kick, ban, mute, maps, evidence, admins, reload."`
	Bake     bakeCommand       `cmd:"" help:"Turn a Godot scene, a glTF file or an OBJ level into a .smap map."`
	Edited   bakeEditedCommand `cmd:"" name:"bake-edited" hidden:"" help:"Bake or check the scene that the Godot editor has open."`
	Bench    benchCommand      `cmd:"" help:"Measure performance."`
	Bots     botsCommand       `cmd:"" help:"Join a server or a lobby with bots that play, and report what they saw."`
	Build    buildCommand      `cmd:"" help:"Build a game's own server, salient command and addon from its Go module."`
	Check    checkCommand      `cmd:"" set:"map=courtyard" set:"ticks=1800" set:"players=32" help:"Check a game's own module: the lint of determinism, allocations and parity."` //nolint:staticcheck // kong takes a tag set for each variable
	Design   designCommand     `cmd:"" hidden:"" help:"Check or convert what a Godot project has made of a game."`
	Fleet    fleetCommand      `cmd:"" help:"Run a lobby and its servers on this machine."`
	New      newCommand        `cmd:"" help:"Start a game of your own: a Go module with one mechanic, and a Godot project."`
	Play     playCommand       `cmd:"" hidden:"" help:"Run the local match of a Godot game."`
	Replay   replayCommand     `cmd:"" help:"Describe, verify or export a recorded match."`
	Roam     roamCommand       `cmd:"" help:"Check a level for places where a player sticks or slips through."`
	Routes   routesCommand     `cmd:"" help:"Check that a player who follows the navigation mesh gets from place to place."`
	Script   scriptCommand     `cmd:"" help:"Check a game's GDScript, or run one script's test()."`
	Status   statusCommand     `cmd:"" help:"Ask any server for its name, map and players, or list those on the local network."`
	Verify   verifyCommand     `cmd:"" help:"Compare rays against a scene's bake with Godot's own physics."`
	Parity   parityCommand     `cmd:"" help:"Prove that the simulation gives the same bits on every platform."`
	Manifest manifestCommand   `cmd:"" help:"List the hashes of a folder's files, for salient-server --manifest."`
}

// Exit statuses.
const (
	exitFailure = 1
	exitUsage   = 2
)

// errReported is the failure of a command that has said why already.
var errReported = errors.New("the command failed")

// A console is given to each command's Run. Results go to stdout, and all else to stderr.
type console struct{ stdout, stderr io.Writer }

// printJSON writes the one object that --json promises.
func (c console) printJSON(result any) error { return json.NewEncoder(c.stdout).Encode(result) }

// fail keeps the message on one line even if a file's name has a line break in it.
func (c console) fail(status int, message string) int {
	fmt.Fprintln(c.stderr, "salient:", strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace(message))
	return status
}

// Main runs the command line of this process for a game, and exits. nil is the built-in game.
func Main(g *game.Game) { os.Exit(run(g, os.Args[1:], console{os.Stdout, os.Stderr})) }

// run gives the game to each command whose Run has a parameter for it.
func run(g *game.Game, args []string, c console) (status int) {
	helped := false
	parser := kong.Must(&commands{}, kong.Name("salient"), kong.Description("Tools for Salient's games, maps and servers."),
		kong.Vars{"version": version.Line("salient")},
		kong.Writers(c.stdout, c.stderr), kong.Exit(func(int) { helped = true }), kong.WithHyphenPrefixedParameters(true))
	command, err := parser.Parse(args)
	switch {
	case helped:
		return 0
	case err != nil:
		return c.fail(exitUsage, err.Error()+" (see --help)")
	}
	if err := g.Err(); err != nil {
		return c.fail(exitFailure, err.Error())
	}
	err = command.Run(c, g)
	if errors.Is(err, errReported) {
		return exitFailure
	}
	if err != nil {
		return c.fail(exitFailure, err.Error())
	}
	return 0
}
