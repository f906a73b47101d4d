// Command salient-server runs one headless match until it is interrupted.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server"
)

type flags struct {
	Listen     string   `default:"${listen}" placeholder:"HOST:PORT" help:"IPv4 address and UDP port to listen on (default: ${default})."`
	Map        string   `default:"${map}" placeholder:"NAME_OR_FILE" help:"A built-in map (${maps}) or a baked .smap file (default: ${default})."`
	MaxPlayers int      `default:"${players}" placeholder:"N" help:"How many may play, from 1 to ${players} (default: ${default})."`
	Rules      string   `placeholder:"FILE" help:"A TOML file of rules that differ from the defaults."`
	Offer      []string `placeholder:"NAME=FILE" sep:"none" help:"Offer a file, such as the next map, for clients to fetch while they play. May be repeated."`
	Manifest   *string  `placeholder:"FILE" help:"Refuse clients whose resources differ from this file, which 'salient manifest' writes."`
	PrintRules bool     `help:"Print the default rules, with what each means, and exit."`
	Verbose    bool     `help:"Also log refused and abandoned joins."`
}

// Validate refuses the values that server.Config would take as a wish for the default.
func (f *flags) Validate() error {
	switch {
	case f.MaxPlayers < 1 || f.MaxPlayers > sim.MaxPlayers:
		return fmt.Errorf("--max-players is %d, and must be from 1 to %d", f.MaxPlayers, sim.MaxPlayers)
	case f.Listen == "":
		return errors.New("--listen is empty")
	case f.Map == "":
		return errors.New("--map is empty")
	}
	return nil
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "salient-server:", strings.ReplaceAll(err.Error(), "\n", `\n`))
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, log io.Writer) error {
	var f flags
	parser, err := kong.New(&f, kong.Name("salient-server"), kong.Description("Runs one Salient match."), kong.Vars{
		"listen": server.DefaultListen, "map": server.DefaultMap,
		"maps": strings.Join(maps.Names(), ", "), "players": strconv.Itoa(sim.MaxPlayers),
	})
	if err != nil {
		return err
	}
	if _, err := parser.Parse(args); err != nil {
		return err
	}
	if f.PrintRules {
		_, err := os.Stdout.Write(rules.DefaultTOML())
		return err
	}
	r, err := loadRules(f.Rules)
	if err != nil {
		return err
	}
	blobs, err := loadBlobs(f.Offer)
	if err != nil {
		return err
	}
	resources, err := loadManifest(f.Manifest)
	if err != nil {
		return err
	}
	level := slog.LevelInfo
	if f.Verbose {
		level = slog.LevelDebug
	}
	s, err := server.Start(server.Config{
		Listen: f.Listen, Map: f.Map, MaxPlayers: f.MaxPlayers, Rules: &r, Blobs: blobs, Manifest: resources,
		Log: slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: level})),
	})
	if err != nil {
		return err
	}
	// A running match allocates so little that the map's scaffolding would otherwise stay for long.
	debug.FreeOSMemory()
	<-ctx.Done()
	return s.Close()
}
