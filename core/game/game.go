// Package game is how a studio adds its own mechanics to Salient. A module declares state, buttons, rules, events and
// kinds of entity on a Game, and gives it hooks that run at named points of the tick. All of that is then predicted,
// rolled back, replicated, filtered by interest, recorded and readable from Godot, with no further code.
// docs/reference/game.md is the reference, and the packages under examples show it in use.
//
// A hook must be a pure function of what it is handed, and keep no state but what the game declares. It runs on the
// server and again in each client, many times for the same tick. docs/guides/parity.md says how to get the same bits.
package game

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// What hooks are handed. Package sim documents their fields and methods.
type (
	// Step is what every hook can ask of the world and do to it. A hook of the match gets only this.
	Step = sim.Step
	// Player is a Step for one player, with their input.
	Player = sim.PlayerStep
	// Entity is a Step for one entity.
	Entity = sim.EntityStep
	// Damage is what is about to be taken from a player or an entity.
	Damage = sim.PendingDamage
)

// The points of the tick, in order. Package sim says what each is for.
const (
	Spawned      = sim.Spawned
	Teleported   = sim.Teleported
	BeforeMove   = sim.BeforeMove
	AfterMove    = sim.AfterMove
	AfterWeapons = sim.AfterWeapons
	Died         = sim.Died
)

// A Game is a studio's declarations and hooks. Declare everything before its first world is made, as in the variables
// and the init functions of a package; from then on any number of goroutines may use it. A declaration that cannot work
// is reported by Err and NewWorld. Wherever Salient takes a Game, nil means the built-in one.
type Game struct {
	declaration decl.Game
	hooks       sim.Hooks
	// variants is indexed by kind.
	variants [decl.MaxKinds]func(*sim.Game, *rules.Rules) []Variant
	weapons  []weaponHook
	values   []worldValue
	err      error
	// sealed is set once a world has been made.
	sealed *atomic.Bool
}

type weaponHook struct {
	claims func(*rules.Weapon) bool
	fire   func(*Player, sim.Muzzle) bool
}

// New returns a game that has only what the built-in one has: ladders and buildables.
func New(name string) *Game { return standard.Extend(name) }

// Extend returns a copy of the game under a name, to which more can be added. What was declared on the original works
// with both.
func (g *Game) Extend(name string) *Game {
	extended := *g.orStandard()
	extended.sealed = new(atomic.Bool)
	d, h := &extended.declaration, &extended.hooks
	d.Name = name
	// A list whose entries can change is cloned. The rest are clipped, so that appending to one copies it.
	d.Player = cloneLayout(d.Player)
	d.Match = cloneLayout(d.Match)
	d.Buttons = slices.Clone(d.Buttons)
	d.Axes = slices.Clone(d.Axes)
	d.Events = slices.Clip(d.Events)
	d.Rules = slices.Clip(d.Rules)
	d.Kinds = slices.Clone(d.Kinds)
	for kind := range d.Kinds {
		d.Kinds[kind].State = cloneLayout(d.Kinds[kind].State)
	}
	for point := range sim.Points {
		h.Player[point] = slices.Clip(h.Player[point])
		h.Match[point] = slices.Clip(h.Match[point])
		for kind := range h.Entity {
			h.Entity[kind][point] = slices.Clip(h.Entity[kind][point])
		}
	}
	h.Trigger = slices.Clip(h.Trigger)
	h.Damage = slices.Clip(h.Damage)
	h.Wound = slices.Clip(h.Wound)
	extended.weapons = slices.Clip(extended.weapons)
	extended.values = slices.Clip(extended.values)
	return &extended
}

func cloneLayout(l decl.Layout) decl.Layout {
	return decl.Layout{Fields: slices.Clone(l.Fields), Initial: slices.Clone(l.Initial)}
}

func (g *Game) orStandard() *Game { return cmp.Or(g, standard) }

// change starts each declaration.
func (g *Game) change() {
	if g.sealed.Load() {
		panic(fmt.Sprintf("game: %q has a world already, so nothing more can be declared on it", g.declaration.Name))
	}
}

// fail keeps the first fault of a declaration.
func (g *Game) fail(format string, values ...any) {
	if g.err == nil {
		g.err = fmt.Errorf("the game %.64q: %w", g.declaration.Name, fmt.Errorf(format, values...))
	}
}

// Err names the first declaration that cannot work, or is nil.
func (g *Game) Err() error {
	g = g.orStandard()
	return cmp.Or(g.err, g.declaration.Check())
}

// Name returns the name that the game was given.
func (g *Game) Name() string { return g.orStandard().declaration.Name }

// SetVersion numbers the game's code. Raise it when a hook changes what it does, so that a client with the old code is
// refused and told why. A change to a declaration needs no new version.
func (g *Game) SetVersion(version int) {
	g.change()
	g.declaration.Version = version
}

// Declaration returns what the game has declared so far, which the caller must not change. Its kinds have no variants
// yet; those of World.Declaration do.
func (g *Game) Declaration() *decl.Game { return &g.orStandard().declaration }

// Hash identifies the declaration. Err must be nil.
func (g *Game) Hash() uint64 { return g.Declaration().Hash() }

// NewWorld returns the simulation of the game on a map, spread over a number of workers. With more than one, it must be
// closed. It keeps the rules' lists, which must not change afterwards. World.Rules has the game's own rules filled in.
func (g *Game) NewWorld(l *level.Level, r rules.Rules, workers int) (*sim.World, error) {
	g = g.orStandard()
	g.sealed.Store(true)
	if err := g.Err(); err != nil {
		return nil, err
	}
	declaration := g.declaration
	built := &sim.Game{Declaration: &declaration, Hooks: g.hooks}
	r, err := g.bindRules(built, r)
	if err != nil {
		return nil, err
	}
	declaration.Kinds = slices.Clone(declaration.Kinds)
	for kind := range declaration.Kinds {
		if variants := g.variants[kind]; variants != nil {
			declaration.Kinds[kind].Variants = variants(built, &r)
		}
	}
	built.Hooks.Weapons = make([]func(*Player, sim.Muzzle) bool, len(r.Weapons))
	for i := range r.Weapons {
		for _, hook := range g.weapons {
			if hook.claims(&r.Weapons[i]) {
				built.Hooks.Weapons[i] = hook.fire
			}
		}
	}
	if err := g.makeValues(built, &Setup{Level: l, Rules: &r, Declaration: &declaration, Workers: workers, game: built}); err != nil {
		return nil, err
	}
	built.Twin = func() (*sim.World, error) { return g.NewWorld(l, r, 1) }
	return sim.NewWorld(l, r, built, workers)
}

// CheckRules returns the fault that NewWorld would find in the rules, with no need of a map.
func (g *Game) CheckRules(r rules.Rules) error {
	_, err := g.FillRules(r)
	return err
}

// FillRules is CheckRules that also returns the rules with the game's own filled in, as World.Rules has them.
func (g *Game) FillRules(r rules.Rules) (rules.Rules, error) {
	g = g.orStandard()
	if err := g.Err(); err != nil {
		return r, err
	}
	return g.bindRules(new(sim.Game), r)
}

// DefaultRules returns rules.Default() with the defaults of the game's own rules filled in.
func (g *Game) DefaultRules() (rules.Rules, error) {
	if err := g.Err(); err != nil {
		return rules.Rules{}, err
	}
	return g.orStandard().bindRules(new(sim.Game), rules.Default())
}

// NewWorld is Game.NewWorld for the built-in game.
func NewWorld(l *level.Level, r rules.Rules, workers int) (*sim.World, error) {
	return standard.NewWorld(l, r, workers)
}
