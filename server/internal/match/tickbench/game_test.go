package tickbench

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game/examples"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
)

// steadyTick is a tick whose allocations are all profiled. Its name marks their stacks.
//
//go:noinline
func steadyTick(b *harness) {
	rate := runtime.MemProfileRate
	runtime.MemProfileRate = 1
	b.tick()
	runtime.MemProfileRate = rate
}

// counted has how many allocations of each stack and size steadyAllocations has seen.
var counted = map[string]int64{}

// steadyAllocations returns the functions, innermost first, of each place that has allocated in a steadyTick since the
// last call.
func steadyAllocations() (stacks []string) {
	runtime.GC()
	runtime.GC() // the profile is up to two collections old
	count, _ := runtime.MemProfile(nil, true)
	records := make([]runtime.MemProfileRecord, 2*count)
	count, _ = runtime.MemProfile(records, true)
	for _, record := range records[:count] {
		var names []string
		frames := runtime.CallersFrames(record.Stack())
		for frame, more := frames.Next(); more; frame, more = frames.Next() {
			names = append(names, frame.Function[strings.LastIndex(frame.Function, "/")+1:])
		}
		key := fmt.Sprint(record.Stack(), record.AllocBytes/max(record.AllocObjects, 1))
		fillsCache := slices.Contains(names, "runtime.buildTypeAssertCache") // Go does so once, on a random call
		if slices.Contains(names, "tickbench.steadyTick") && !fillsCache && record.AllocObjects > counted[key] {
			counted[key] = record.AllocObjects
			stacks = append(stacks, strings.Join(names, " < "))
		}
	}
	return stacks
}

// crowd places more entities than the fight will ever have, and then destroys them at once. The simulation's buffers
// grow to the largest tick so far, so after this one they are as they would be late in a match.
func crowd(b *harness, number int) {
	switch number {
	case 0:
		for i := range 1200 {
			what := []sim.EntityKind{sim.Buildable, sim.Projectile, sim.Mover + 1}[i%3]
			b.session.Order(sim.Command{Kind: sim.Place, What: what, Feet: geom.V(float32(i), 200, 500)})
		}
	case sim.HistoryFrames + 1:
		for _, e := range b.frame().Entities {
			if e.Position.Z > 400 {
				b.session.Order(sim.Command{Kind: sim.Damage, Entity: e.ID, Amount: 60000})
			}
		}
	}
}

func TestASteadyTickWithTheExamplesAllocatesNothing(t *testing.T) {
	const firstSteady, ticks = 60 * sim.TickRate, 80 * sim.TickRate
	b := newGameHarness(t, examples.Game, fight{Map: "courtyard", Players: 40}, 1)
	var pressed sim.Buttons
	var messages [][]byte
	b.onEvents = func(message []byte) { messages = append(messages, slices.Clone(message)) }
	b.play(ticks, func(number int) {
		if number < firstSteady {
			crowd(b, number)
			b.tick()
			messages = nil
		} else {
			steadyTick(b)
			for slot := range b.frame().Players {
				pressed |= b.frame().Players[slot].Down
			}
		}
	})

	// Spawn offers and the match's state are JSON. They are made only when they change.
	seen := 0
	for _, stack := range steadyAllocations() {
		switch {
		case strings.Contains(stack, "tickbench.(*harness).Send"):
			seen++
		case !strings.Contains(stack, "JSON") && !strings.Contains(stack, "(*Hub).Publish") && !strings.Contains(stack, "(*offerNotes).of"):
			t.Error(stack)
		}
	}
	if seen == 0 {
		t.Error("the profile lacks even the test's own allocations")
	}
	events := 0
	for _, message := range messages {
		m, err := wire.FromServer().Decode(transport.Reliable, message)
		check(t, err)
		for _, e := range m.(*wire.Events).Events {
			if e.IsGames() {
				events++
			}
		}
	}
	if events < 100 || b.world.Buttons()&^sim.AllButtons&^pressed != 0 {
		t.Errorf("the bots pressed the buttons %b, and were sent %d of the game's events", pressed, events)
	}
}
