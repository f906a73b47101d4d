package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/salient-net/salient/core/common/statedir"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/tools/internal/run/localfleet"
	"github.com/salient-net/salient/tools/internal/run/swarm"
)

const (
	maxServers, maxLobbies = 64, 8
	// fleetParty is the largest party that the fleet's own bots form.
	fleetParty = 4
)

type fleetCommand struct {
	Servers      int            `default:"3" placeholder:"N" help:"How many servers (default: ${default})."`
	Lobbies      int            `default:"1" placeholder:"N" help:"How many lobbies, which the servers take in turn (default: ${default})."`
	Listen       string         `default:"127.0.0.1:7780" placeholder:"IP:PORT" help:"The first lobby's address; the others take the next ports (default: ${default})."`
	InsecureHTTP bool           `name:"insecure-http" env:"SALIENT_LOBBY_INSECURE_HTTP" help:"Needed with an address that others can reach: the fleet has no TLS."`
	Database     string         `env:"SALIENT_LOBBY_DATABASE" placeholder:"PATH_OR_URL" help:"A SQLite file or a postgres:// URL (default: lobby.db in the folder)."`
	Folder       string         `help:"Keeps the credential, the servers' state and the logs (default: fleet, in the state folder)."`
	Map          string         `placeholder:"NAME_OR_FILE" help:"The servers' map."`
	Mode         string         `placeholder:"NAME" help:"The servers' mode."`
	MatchLength  *time.Duration `placeholder:"20m" help:"How long a match lasts."`
	Bots         int            `placeholder:"N" help:"How many bots queue, and play until the fleet stops."`
	JSON         bool           `name:"json" help:"Print the addresses, logs and process ids as one JSON object."`
	ServerFlags  []string       `arg:"" optional:"" help:"After --, more flags for every server."`
}

// Validate is called by the command-line parser.
func (f *fleetCommand) Validate() error {
	switch at, err := netip.ParseAddrPort(f.Listen); {
	case f.Servers < 1 || f.Servers > maxServers:
		return fmt.Errorf("--servers is %d, and must be from 1 to %d", f.Servers, maxServers)
	case f.Lobbies < 1 || f.Lobbies > maxLobbies:
		return fmt.Errorf("--lobbies is %d, and must be from 1 to %d", f.Lobbies, maxLobbies)
	case err != nil || at.Addr().Zone() != "" || at.Addr().IsUnspecified():
		return fmt.Errorf("--listen is %q, and must be the IP address by which players reach this machine, and a port", f.Listen)
	case !at.Addr().IsLoopback() && !f.InsecureHTTP:
		return fmt.Errorf("--listen %s is open to other machines, whose secrets would cross the network in clear: add --insecure-http if that network is all your own", f.Listen)
	case int(at.Port())+f.Lobbies-1 > math.MaxUint16:
		return fmt.Errorf("--listen leaves no room for the ports of %d lobbies", f.Lobbies)
	case f.MatchLength != nil && (*f.MatchLength < 0 || *f.MatchLength%time.Second != 0):
		return fmt.Errorf("--match-length is %v, and must be whole seconds", *f.MatchLength)
	case f.Bots < 0 || f.Bots > swarm.MaxCount:
		return fmt.Errorf("--bots is %d, and must be from 0 to %d", f.Bots, swarm.MaxCount)
	}
	return nil
}

func (f *fleetCommand) config() (localfleet.Config, error) {
	config := localfleet.Config{Folder: f.Folder, Database: f.Database, Listen: netip.MustParseAddrPort(f.Listen), Lobbies: f.Lobbies, Servers: f.Servers, InsecureHTTP: f.InsecureHTTP}
	settings := map[string]string{"--map": f.Map, "--mode": f.Mode}
	if f.MatchLength != nil {
		settings["--match-length-s"] = strconv.Itoa(int(f.MatchLength.Seconds()))
	}
	for flag, value := range settings {
		if value != "" {
			config.ServerFlags = append(config.ServerFlags, flag+"="+value)
		}
	}
	config.ServerFlags = append(config.ServerFlags, f.ServerFlags...)
	if f.Folder != "" {
		return config, nil
	}
	folder, err := statedir.DefaultFolder()
	if err != nil {
		return config, fmt.Errorf("there is no state folder, so give --folder: %w", err)
	}
	config.Folder = filepath.Join(folder, "fleet")
	return config, nil
}

// Run fails if any lobby or server exits by itself.
func (f *fleetCommand) Run(c console, g *game.Game) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	signal.Ignore(syscall.SIGPIPE)
	config, err := f.config()
	if err != nil {
		return err
	}
	fleet, err := localfleet.Start(ctx, config)
	if err != nil {
		return err
	}
	defer fleet.Stop()
	if !f.JSON {
		printFleet(c, fleet, config.Folder)
	} else if err := c.printJSON(fleet); err != nil {
		return err
	}
	running, end := context.WithCancel(ctx)
	botsGone := make(chan struct{})
	defer func() {
		end()
		<-botsGone
	}()
	go func() {
		defer close(botsGone)
		f.runBots(running, c, g, fleet)
	}()
	select {
	case <-ctx.Done():
		return nil
	case err := <-fleet.Ended():
		return err
	}
}

func printFleet(c console, fleet *localfleet.Fleet, folder string) {
	for i, part := range fleet.Lobbies {
		c.row(fmt.Sprint("lobby ", i+1), "%s", part.Address)
	}
	for i, part := range fleet.Servers {
		c.row(fmt.Sprint("server ", i+1), "%s", part.Address)
	}
	c.row("logs", "%s", folder)
	c.row("to play", "godot --path godot_project -- --lobby %s", fleet.Lobbies[0].Address)
	c.row("to add bots", "salient bots --lobby %s", fleet.Lobbies[0].Address)
	c.row("to stop", "Ctrl-C")
}

func (f *fleetCommand) runBots(ctx context.Context, c console, g *game.Game, fleet *localfleet.Fleet) {
	if f.Bots == 0 {
		return
	}
	queue := &swarm.Queue{Party: fleetParty, Wait: swarm.MaxDuration}
	for _, part := range fleet.Lobbies {
		queue.Lobbies = append(queue.Lobbies, part.Address)
	}
	var report swarm.Report
	var err error
	queue.Search.Version, err = listedVersion(ctx, g, queue.Lobbies[0])
	if err == nil {
		report, err = swarm.Run(ctx, swarm.Config{
			Game: g, Queue: queue, Count: f.Bots, Duration: swarm.MaxDuration, Seed: 1, Progress: func(line string) { fmt.Fprintln(c.stderr, line) },
		})
	}
	if err != nil && ctx.Err() == nil {
		fmt.Fprintln(c.stderr, "salient: the bots have left:", err)
	} else if err == nil && !f.JSON {
		printReport(c, report)
	}
}

// listedVersion gets the servers' version from the lobby, since a server may take its game_version from a flag, a
// variable or a file.
func listedVersion(ctx context.Context, g *game.Game, address string) (lobby.Version, error) {
	endpoint, err := lobby.NewEndpoint(address, nil)
	if err != nil {
		return lobby.Version{}, err
	}
	page, err := (&lobby.Client{Endpoint: endpoint}).Servers(ctx, nil)
	if err != nil || len(page.Items) == 0 {
		return lobby.Version{}, errors.Join(errors.New("the lobby lists no server"), err)
	}
	return lobby.VersionOf(g, page.Items[0].Version.Game), nil
}
