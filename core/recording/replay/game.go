package replay

import (
	"fmt"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/schema"
)

// This file has the part of the header that says which game a replay is of.

// FindGame returns a build's code of the replay's game, or says why that build cannot simulate the match.
func (h *Header) FindGame(build recording.Build) (*game.Game, error) {
	if h.Simulation != sim.Version {
		return nil, fmt.Errorf("it is of simulation %d, and this build has %d; its game is %v", h.Simulation, sim.Version, h.Game)
	}
	g, err := build.Find(h.Game)
	if err == nil && g.Declaration().Version != h.Game.Version {
		return nil, fmt.Errorf("it is of the game %v, and this build has version %d of that", h.Game, g.Declaration().Version)
	}
	return g, err
}

func buildSources(b *flatbuffers.Builder, sources []recording.Source) flatbuffers.UOffsetT {
	tables := make([]flatbuffers.UOffsetT, len(sources))
	for i, source := range sources {
		path := b.CreateString(source.Path)
		text := b.CreateString(source.Text)
		schema.ReplaySourceStart(b)
		schema.ReplaySourceAddPath(b, path)
		schema.ReplaySourceAddText(b, text)
		tables[i] = schema.ReplaySourceEnd(b)
	}
	return b.CreateVectorOfTables(tables)
}

func (h *Header) readGame(t *schema.ReplayHeader) error {
	d, err := decl.Parse(t.Game())
	if err != nil {
		return err
	}
	makeNamesPrintable(d)
	sources, err := readSources(t)
	h.Declaration = d
	h.Game = recording.Identity{Name: d.Name, Version: d.Version, Hash: t.GameHash(), Sources: sources}
	return err
}

// makeNamesPrintable is for the names that a declaration may give as any text.
func makeNamesPrintable(d *decl.Game) {
	layouts := []*decl.Layout{&d.Player, &d.Match}
	for i := range d.Events {
		layouts = append(layouts, &d.Events[i].Arguments)
	}
	for i := range d.Kinds {
		layouts = append(layouts, &d.Kinds[i].State)
		for j, variant := range d.Kinds[i].Variants {
			d.Kinds[i].Variants[j].Name = wire.Printable(variant.Name)
		}
	}
	for _, l := range layouts {
		for _, f := range l.Fields {
			for i, name := range f.Names {
				f.Names[i] = wire.Printable(name)
			}
		}
	}
}

// readSources stops as soon as it is past a limit, since any number of entries can point to one long text.
func readSources(t *schema.ReplayHeader) (sources []recording.Source, err error) {
	var entry schema.ReplaySource
	bytes := 0
	for i := 0; i < t.SourcesLength() && i <= recording.MaxSources && bytes <= recording.MaxSourceBytes; i++ {
		t.Sources(&entry, i)
		path := entry.Path()[:min(len(entry.Path()), recording.MaxSourcePathBytes+1)]
		bytes += len(entry.Text())
		sources = append(sources, recording.Source{Path: string(path), Text: string(entry.Text())})
	}
	return sources, recording.CheckSources(sources)
}

// assumeFirstGame fills in what the header of version 1 lacks. It is written out, as the built-in game and its
// scoring may change and those files will not.
func (h *Header) assumeFirstGame() {
	d := &decl.Game{Name: "salient", Kinds: decl.EngineKinds()}
	d.Player = decl.Layout{Fields: []decl.Field{{Group: "ladder", Name: "number", Type: decl.Uint16, Audience: decl.Shown}}, Initial: []uint32{0}}
	buildable := decl.Kind{Name: "buildable", Solid: true, Visibility: decl.OnceSeen}
	for _, v := range h.Catalog.Buildables {
		buildable.Variants = append(buildable.Variants, decl.Variant{Name: v.Name, SizeM: v.Bounds.Max.Sub(v.Bounds.Min), Health: v.Health})
	}
	d.Kinds[sim.Buildable] = buildable
	h.Declaration = d
	h.Game = recording.Identify(d, nil)
	h.Teams = 2
	h.Scoring = match.Scoring{Kill: 1, TeamKill: -1, Suicide: -1}
}
