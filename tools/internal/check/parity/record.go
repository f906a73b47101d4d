package parity

import (
	"context"
	"math"

	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/recording/parity"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// committedTicks is long enough for a wreck to despawn, and short enough to keep the files small.
const committedTicks = 1500

// A Recording is a match for bots to play in simulated time, straight against the simulation.
type Recording struct {
	parity.Match
	Ticks int
}

// Committed returns the traces that belong in the repository, by name: one for each built-in map.
func Committed() map[string]Recording {
	recordings := map[string]Recording{}
	for i, name := range maps.Names() {
		r := Recording{parity.Match{Map: name, Rules: rules.Default(), Seed: uint64(i + 1), Slots: sim.DefaultPlayers}, committedTicks}
		// The first trace also covers rare cases: the tick counter wraps, friendly fire is on, and a fire rate is
		// fractional.
		if i == 0 {
			r.FirstTick = math.MaxUint32 - committedTicks/2
			r.Rules.Match.FriendlyFire = true
			r.Rules.Weapons[0].RoundsPerMinute = 660 // not a whole number of ticks, unlike every default
		}
		recordings[name] = r
	}
	return recordings
}

// Record plays the match, and returns its trace's file.
func (r Recording) Record(ctx context.Context) ([]byte, error) {
	writer, err := parity.NewWriter(r.Match)
	if err != nil {
		return nil, err
	}
	d := newDriver(writer.World(), r.Seed, r.Slots)
	for range r.Ticks {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		writer.Advance(d.next(writer.Frame()))
	}
	return writer.Finish()
}
