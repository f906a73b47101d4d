// Package scriptmode runs a mode that is written in GDScript as an ordinary mode.Kind. It owns the script's instance,
// the bounds on its calls, and what clients are sent of its variables and signals. Package scripted declares what such
// a script can do, and docs/reference/scripted-modes.md is the reference. It knows no client, session or file.
package scriptmode

import (
	"cmp"
	"time"

	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

// Options connect the modes to the server's log and metrics. Each may be nil.
type Options struct {
	// Report gets each error once for each line and match, and what is printed at a limited rate. It is called from the
	// tick loop, and from the goroutine that runs a kind's New.
	Report func(scripted.Report)
	// Clock times the script's calls.
	Clock func() time.Duration
	// Spent is called after each of the mode's ticks, with what the script has taken since the last.
	Spent func(steps int64, took time.Duration)
}

// Kinds returns a kind for each of a game's modes, in their order. The worlds of their matches must be that game's. An
// error is script.Errors.
func Kinds(game *scripted.Game, options Options) (kinds []mode.Kind, _ error) {
	if game == nil {
		return nil, nil
	}
	for _, s := range game.Modes {
		kind, err := newKind(game, s, options)
		if err != nil {
			return nil, err
		}
		kinds = append(kinds, kind)
	}
	return kinds, nil
}

// A source is what all matches of one mode share. Nothing changes it.
type source struct {
	game    *scripted.Game
	script  scripted.Script
	traits  scripted.ModeTraits
	options Options
}

func newKind(game *scripted.Game, s scripted.Script, options Options) (mode.Kind, error) {
	traits, err := scripted.DescribeMode(s)
	if err != nil {
		return mode.Kind{}, err
	}
	src := &source{game: game, script: s, traits: traits, options: options}
	kind := mode.Kind{Name: s.Name, New: src.newMode, Teams: traits.Teams}
	if len(s.Exports()) > 0 {
		kind.Settings = traits.Tuning.Defaults
	}
	if err := cmp.Or(wire.CheckLabel("the name of the mode's file", s.Name), kind.CheckSettings()); err != nil {
		return kind, script.Errors{s.Errorf("", "%v", err)}
	}
	return kind, nil
}

// A runner is the mode.Mode of one match, and the scripted.ModeHost of its script.
type runner struct {
	*source
	settings mode.Settings
	// match is that of the call in progress. Between calls it is nil.
	match *mode.Match

	caller   caller
	names    names
	orders   orderBudget
	members  members
	entities placedEntities
	timers   timers
	goals    goals
	post     post
	shown    shown
	paths    paths

	// started is set once _on_match_started has run, at the age startedAt. rehearsed is set once it has had a tick
	// of the warm-up with a player in it.
	started, rehearsed bool
	startedAt          uint32
	// lastAge is that of the last Tick before the clock runs out, or zero.
	lastAge uint32
	// ended is set once the script has ended the match.
	ended  bool
	winner scripted.Audience

	// offering and message are set during the hooks that are about them.
	offering bool
	offers   []match.SpawnOffer
	message  []byte
}

var _ interface {
	scripted.ModeHost
	mode.Mode
	mode.Scorer
	mode.Spawner
	mode.SpawnOfferer
	mode.Equipper
	mode.TeamApprover
	mode.DamageJudge
	mode.ChatFilter
} = (*runner)(nil)

func (s *source) newMode(world *sim.World, settings mode.Settings) (mode.Mode, error) {
	r := &runner{source: s, settings: settings, names: newNames(world), post: newPost(), shown: newShown(s)}
	r.caller = newCaller(s)
	r.caller.machine.Context = r
	r.caller.machine.Random = geom.Random(settings.Seed)
	r.caller.machine.Emit = r.emit
	// The first values of the script's variables may read the map, but there is no match to give orders to yet.
	r.match = &mode.Match{
		World: world, Frame: world.NewFrame(0), State: match.State{Teams: match.TeamsOf(settings.Teams), Phase: match.Warmup},
	}
	err := r.instantiate()
	r.match = nil
	return r, err
}

// instantiate gives the script's variables their first values, and its exports the host's.
func (r *runner) instantiate() error {
	instance, err := r.script.NewInstance(r.caller.machine)
	if err != nil {
		return err
	}
	if r.settings.Own != nil {
		if err := r.traits.Tuning.Apply(r.caller.machine, instance, r.settings.Own); err != nil {
			return err
		}
	}
	if len(r.match.Commands) > 0 {
		return r.script.Errorf("_init", "a mode cannot give orders before its match starts; do that in _on_match_started()")
	}
	r.caller.instance = instance
	return nil
}

// Scoring implements mode.Scorer.
func (r *runner) Scoring() match.Scoring { return r.traits.Scoring }
