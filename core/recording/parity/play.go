package parity

import (
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// A Step is one tick of a match: what went in, and what came out. It is valid until the next.
type Step struct {
	// Number counts from 1, wherever the match's ticks start.
	Number       int
	Inputs       []sim.Input
	Commands     []sim.Command
	Before, Next *sim.Frame
	Events       []sim.Event
	World        *sim.World

	layouts *gameLayouts
}

// Hash covers every value of the new frame and of the events. It does not use Frame.Hash, so it also catches a field
// that Frame.Hash misses.
func (s *Step) Hash() uint64 { return hashTables(s.outcome()) }

// Dump returns the values that Hash covers.
func (s *Step) Dump() []Value { return dump(s.outcome()) }

// Traffic returns the tables of the inputs, the commands and the events.
func (s *Step) Traffic() []Table {
	return []Table{tableOf(inputsTable, inputLayout(), s.Inputs), tableOf(commandsTable, commandLayout(), s.Commands), s.events()}
}

// FrameTables returns every value of Before or Next. The tables always come in the same order.
func (s *Step) FrameTables(f *sim.Frame) []Table {
	return appendTables(nil, frameTable, s.layouts.frame, f)
}

func (s *Step) events() Table { return tableOf(eventsTable, s.layouts.event, s.Events) }

func (s *Step) outcome() []Table { return append(s.FrameTables(s.Next), s.events()) }

// A simulator advances a match, both for a Writer and for a Trace.
type simulator struct {
	world          *sim.World
	layouts        *gameLayouts
	seed           uint64
	current, spare *sim.Frame
	seeded         []sim.Input
	steps          int
}

func newSimulator(g *game.Game, l *level.Level, r rules.Rules, h *header, workers int) (*simulator, error) {
	world, err := g.NewWorld(l, r, workers)
	if err != nil {
		return nil, err
	}
	return &simulator{world: world, layouts: layoutsOf(world.Declaration()), seed: h.Seed, current: world.NewFrame(h.FirstTick), spare: &sim.Frame{}}, nil
}

func (p *simulator) advance(inputs []sim.Input, commands []sim.Command) Step {
	before, next := p.current, p.spare
	p.seeded = append(p.seeded[:0], inputs...)
	for slot := range p.seeded {
		var player sim.ID
		if slot < len(before.Players) {
			player = before.ID(slot)
		}
		p.seeded[slot].Seed = sim.Seed(p.seed, player, before.Tick.Add(1))
	}
	events := p.world.Advance(next, before, p.seeded, commands)
	p.current = next
	p.spare = before
	p.steps++
	return Step{p.steps, p.seeded, commands, before, next, events, p.world, p.layouts}
}

// Play loads the trace's game, map and rules, and plays it for as long as each returns true. The game may be of another
// version than it was, so that a pin can show what a new version has changed.
func (t *Trace) Play(build recording.Build, workers int, each func(*Step) bool) error {
	g, err := t.game(build)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrStale, err)
	}
	r, err := rules.ParseWhole([]byte(t.header.Rules))
	if err == nil {
		err = g.CheckRules(r)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrStale, err)
	}
	l, err := t.level(r)
	if err != nil {
		return err
	}
	p, err := newSimulator(g, l, r, &t.header, workers)
	if err != nil {
		return err
	}
	defer p.world.Close()
	return t.eachTick(func(inputs []sim.Input, commands []sim.Command) bool {
		step := p.advance(inputs, commands)
		return each(&step)
	})
}

func (t *Trace) game(build recording.Build) (g *game.Game, err error) {
	if t.header.Game.Name != "" {
		g, err = build.Find(t.header.Game)
	}
	return g, err
}

func (t *Trace) level(r rules.Rules) (*level.Level, error) {
	h := &t.header
	if h.Map == "" {
		return level.Decode(t.mapFile)
	}
	// A name that is not a built-in map's would be opened as a file path.
	if !slices.Contains(maps.Names(), h.Map) {
		return nil, fmt.Errorf("%w: there is no built-in map %q", ErrStale, h.Map)
	}
	l, err := maps.Open(h.Map, r)
	if err != nil {
		return nil, err
	}
	if hash := hashLevel(l); hash != h.MapHash {
		return nil, fmt.Errorf("%w: the map %s has the hash %s here, and had %s", ErrStale, h.Map, hash, h.MapHash)
	}
	return l, nil
}
