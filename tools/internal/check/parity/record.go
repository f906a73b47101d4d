package parity

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime/debug"

	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/recording/parity"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

const (
	// committedTicks is long enough for a wreck to despawn, and short enough to keep the files small.
	committedTicks = 1350
	// A game's own trace is a smaller match, among several teams.
	gameTicks, gamePlayers, gameTeams = 1200, 32, 4
)

// A Recording is a match for bots to play in simulated time, straight against the simulation.
type Recording struct {
	parity.Match
	// Teams is how many there are, or zero for a free-for-all.
	Teams int
	Ticks int
	// drills, if there are any, are played in place of the bots.
	drills []drill
}

// Recording returns a match of the project's game among several teams, with the default rules.
func (p Project) Recording(mapName string, players, ticks int) Recording {
	match := parity.Match{Game: p.Build.Games[0], Map: mapName, Rules: rules.Default(), Seed: 100, Slots: players}
	return Recording{Match: match, Teams: gameTeams, Ticks: ticks}
}

// Committed returns the traces that belong in the repository, by name: one of the project's game, and in Salient's
// checkout the drills and one of the built-in game on each built-in map. There, the project's game has scripts too.
func (p Project) Committed() (map[string]Recording, error) {
	own := p.Recording("courtyard", gamePlayers, gameTicks)
	own.Seed = 3
	if p.isModule() {
		return map[string]Recording{"game": own}, nil
	}
	if err := p.addCommittedScripts(&own); err != nil {
		return nil, err
	}
	drilled, err := Drills()
	if err != nil {
		return nil, err
	}
	recordings := map[string]Recording{"game": own, drillsName: drilled}
	for i, name := range maps.Names() {
		match := parity.Match{Map: name, Rules: rules.Default(), Seed: uint64(i + 1), Slots: sim.DefaultPlayers}
		r := Recording{Match: match, Teams: 2, Ticks: committedTicks}
		// The first trace also covers rare cases: the tick counter wraps, friendly fire is on, and a fire rate is
		// fractional.
		if i == 0 {
			r.FirstTick = math.MaxUint32 - committedTicks/2
			r.Rules.Match.FriendlyFire = true
			r.Rules.Weapons[0].RoundsPerMinute = 660 // not a whole number of ticks, unlike every default
		}
		recordings[name] = r
	}
	return recordings, nil
}

// Record plays the match, and returns its trace's file. It fails if one of the game's hooks does.
func (r Recording) Record(ctx context.Context) ([]byte, error) {
	writer, err := r.play(ctx, func(*parity.Step) {})
	if err != nil {
		return nil, err
	}
	return writer.Finish()
}

// Play is Record for a caller who wants each tick, and no file.
func (r Recording) Play(ctx context.Context, each func(*parity.Step)) error {
	_, err := r.play(ctx, each)
	return err
}

func (r Recording) play(ctx context.Context, each func(*parity.Step)) (*parity.Writer, error) {
	writer, err := parity.NewWriter(r.Match)
	if err != nil {
		return nil, err
	}
	sim.Internal.CaptureStacks(writer.World(), debug.Stack)
	next := newDriver(writer.World(), r.Seed, r.Slots, r.Teams).next
	if len(r.drills) > 0 {
		next = newStage(writer.World(), r.drills, r.Slots).next
	}
	for range r.Ticks {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		step := writer.Advance(next(writer.Frame()))
		if fault := writer.World().Fault(); fault != nil {
			return nil, fault
		}
		each(&step)
	}
	return writer, nil
}

// PrintStack shows where a hook failed, if that is the cause of an error of Record.
func PrintStack(log io.Writer, err error) {
	if fault, ok := errors.AsType[*sim.Fault](err); ok {
		fmt.Fprintf(log, "%s", fault.Stack)
	}
}
