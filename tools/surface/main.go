// Surface compares the public API with the lists beside this file. The programs must be built, and
// godot_project imported.
package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/salient-net/salient/core/common/admincmd"
	"github.com/salient-net/salient/tools/internal/bake/headless"
	"github.com/salient-net/salient/tools/internal/check/gosource"
	"github.com/salient-net/salient/tools/internal/check/surface"
)

// The packages that serve routes or write JSON, and what users know each as. The lobby's API has a file.
var (
	servers = map[string]string{
		"core/common/admincmd":          "admin",
		"server/internal/ops/admin":     "admin",
		"server/internal/ops/monitor":   "metrics",
		"server/internal/ops/record":    "watch",
		"server/internal/lobby/service": "lobby metrics",
	}
	printers = map[string]string{
		"core/transport/query":           "salient status",
		"tools/cli":                      "salient",
		"tools/internal/run/localfleet":  "salient fleet",
		"tools/internal/bench/physbench": "salient bench",
		"tools/internal/bake/roam":       "salient roam",
		"tools/internal/run/swarm":       "salient bots",
		"tools/internal/bake/verify":     "salient verify",
	}
)

type options struct {
	Root   string `default:"." type:"existingdir" help:"The checkout."`
	Record bool   `help:"First write the lists again."`
}

func main() {
	var o options
	command := kong.Parse(&o, kong.Name("build.sh api"), kong.Description("Compares the public API with the lists in tools/surface."))
	command.FatalIfErrorf(o.run(context.Background()))
}

func (o *options) run(ctx context.Context) error {
	lists, err := find(ctx, o.Root)
	if err != nil {
		return err
	}
	var faults []error
	for _, list := range lists {
		path := filepath.Join(o.Root, "tools", "surface", list.file)
		if o.Record {
			faults = append(faults, surface.Record(path, list.lines))
		}
		faults = append(faults, surface.Check(path, list.lines))
	}
	return errors.Join(faults...)
}

type list struct {
	file  string
	lines []string
}

func find(ctx context.Context, root string) ([]list, error) {
	packages, err := gosource.Build{}.Load(ctx, root, "./core/...", "./server/...", "./tools/...", "./schema/...", "./godot_project/...")
	if err != nil {
		return nil, err
	}
	godot, err := headless.Find(ctx)
	if err != nil {
		return nil, fmt.Errorf("the addon's classes: %w", err)
	}
	nodes, nodesErr := surface.Godot(ctx, godot, filepath.Join(root, "godot_project"))
	commands, commandsErr := surface.Commands(ctx, root)
	routes, routesErr := surface.OpenAPI("lobby", filepath.Join(root, "server", "internal", "lobby", "api", "openapi.yaml"))
	for _, command := range admincmd.Commands() {
		routes = append(routes, "admin "+command.Route)
	}
	for _, p := range packages {
		if label, ok := servers[p.Folder]; ok {
			routes = slices.Concat(routes, surface.Routes(label, p), surface.JSONKeys(label, p))
		}
		if label, ok := printers[p.Folder]; ok {
			commands = append(commands, surface.JSONKeys(label, p)...)
		}
	}
	return []list{{"go.txt", surface.Go(packages)}, {"godot.txt", nodes}, {"commands.txt", commands}, {"routes.txt", routes}},
		errors.Join(nodesErr, commandsErr, routesErr)
}
