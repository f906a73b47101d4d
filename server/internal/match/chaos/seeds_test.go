//go:build cgo

package chaos

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport/netsim"
)

const usualSeeds, manySeeds = 12, 100

var (
	seeds = flag.Uint64("seeds", usualSeeds, "how many seeds to run")
	from  = flag.Uint64("from", 1, "the first seed")
)

// One seed in repeatEvery is run twice.
const repeatEvery = 10

// counters count what happened, by name.
type counters map[string]int

// outcomes must each occur at least once, like every incident, or the checks would have had nothing to test.
var outcomes = []string{
	"mode: deathmatch", "mode: warfare", "mode: free_for_all", "more than two teams", "the example game", "events of the game",
	"wrap: ticks", "wrap: ENet's clock", "wrap: a player's lives", "wrap: a player's shots",
	"entity slots reused", "player slots reused", "rotations", "server bots joined",
	"map downloads", "downloads resumed", "blobs fetched", "rejoins",
	"ended: left", "ended: timed out", "ended: kicked", "ended: replaced", "ended: server stopped",
	"event: joined", "event: left", "event: team changed", "event: map changed", "event: hit", "event: killed",
	"event: launched", "event: built", "event: exploded", "event: destroyed", "event: spawned", "event: trigger",
	"shots confirmed", "shots shown late", "effects cancelled", "corrections", "boardings",
	"messages to the server", "messages to clients", "chat between matches",
	"views: interpolated", "views: predicted", "due and shown", "predictions judged", "clients converged", "runs repeated",
}

// upsetOutcomes are what each upset leads to, unless something else intervenes. That may be so in all of a few
// seeds, so only manySeeds must have them.
var upsetOutcomes = map[string][]string{
	"new port":                 {"moves followed within a second"},
	"new address":              {"moves followed within a second"},
	"replay by a stranger":     {"datagrams replayed"},
	"freeze past the time-out": {"freezes timed out", "returns after a freeze", "places kept through a freeze"},
	"restart":                  {"stops heard", "returns after a restart"},
	"restart after a crash":    {"ended: server gone", "returns after a restart"},
}

func TestSimulation(t *testing.T) {
	var mu sync.Mutex
	total := counters{}
	t.Run("seed", func(t *testing.T) {
		for i := range *seeds {
			seed := *from + i
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				counts := simulate(t, seed)
				mu.Lock()
				defer mu.Unlock()
				for name, count := range counts {
					total[name] += count
				}
			})
		}
	})
	var table strings.Builder
	for _, name := range slices.Sorted(maps.Keys(total)) {
		fmt.Fprintf(&table, "\n%10d  %s", total[name], name)
	}
	t.Logf("%d seeds from %d:%s", *seeds, *from, &table)
	if t.Failed() || *seeds < usualSeeds {
		return
	}
	wanted := slices.Clone(outcomes)
	for _, h := range slices.Concat(incidents, upsets, requests) {
		wanted = append(wanted, scheduled+h.name)
		if *seeds >= manySeeds {
			wanted = append(wanted, upsetOutcomes[h.name]...)
		}
	}
	for _, name := range wanted {
		if total[name] == 0 {
			t.Errorf("no seed had any %q", name)
		}
	}
}

func simulate(t *testing.T, seed uint64) counters {
	r := newRun(seed)
	err := r.play()
	if err == nil && seed%repeatEvery == 0 {
		again := newRun(seed)
		if err = again.play(); err == nil && again.digest.Sum64() != r.digest.Sum64() {
			err = fmt.Errorf("a second run had other datagrams, frames, views or events")
		}
		r.counts["runs repeated"]++
	}
	if *seeds == 1 {
		t.Logf("the story:\n%s", &r.story)
	}
	if err != nil {
		t.Errorf("seed %d: %v\nrepeat it with: ./build.sh simulate 1 %d", seed, err, seed)
	}
	return r.counts
}

func TestEachUpsetAloneHasItsOutcomes(t *testing.T) {
	for i := range upsets {
		upset := &upsets[i]
		t.Run(upset.name, func(t *testing.T) {
			t.Parallel()
			r := newRun(1)
			r.settings.LengthS = 0
			r.settings.ScoreLimit = 0
			r.schedule = []entry{{at: 15 * time.Second, what: upset, seed: 1}}
			for i := range r.profiles {
				r.profiles[i].link = netsim.Conditions{Latency: 80 * ms, Loss: 0.02}
			}
			if err := r.play(); err != nil {
				t.Fatalf("%v\n%s", err, &r.story)
			}
			for _, name := range upsetOutcomes[upset.name] {
				if r.counts[name] == 0 {
					t.Errorf("there were no %q:\n%s", name, &r.story)
				}
			}
		})
	}
}

// onceFailed are seeds that found a fault. They keep the two teams and the game that they found it with.
var onceFailed = []uint64{28, 242, 332, 369, 594, 625, 785, 1531}

func TestSeedsThatOnceFailed(t *testing.T) {
	for _, seed := range onceFailed {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			simulate(t, seed)
		})
	}
}
