package tickbench

import (
	"bytes"
	"encoding/gob"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/sim"
)

var traceFolder = flag.String("traces", "", "keep recorded fights in this folder, and use them again")

// viewLagTicks is how far in the past a bot sees the others: the RTT and the interpolation.
const viewLagTicks = rttTicks + 7

// A trace is what bots did in a fight, by tick and slot, and the hash that it ended on.
type trace struct {
	Inputs [][]sim.Input
	Hash   uint64
}

func record(t testing.TB, f fight, ticks int) *trace {
	b := newHarness(t, f, 1)
	return b.play(ticks, func(int) { b.tick() })
}

// play has bots make the inputs of some ticks. After those of each are prepared it calls tick, with the tick's number.
func (b *harness) play(ticks int, tick func(number int)) *trace {
	f, bots := b.fight, make([]*bot.Bot, b.Players)
	for slot := range bots {
		bots[slot] = bot.New(uint64(slot + 1))
	}
	var all trace
	var view client.View
	var seen sim.Frame
	for number := range ticks {
		inputs, now := make([]sim.Input, f.Players), b.frame()
		if past := b.session.History().At(now.Tick.Add(1 - viewLagTicks)); past != nil && len(past.Players) == f.Players {
			seen.Players = append(seen.Players[:0], past.Players...)
			seen.Entities = now.Entities
			for slot, player := range bots {
				seen.Players[slot] = now.Players[slot]
				view.Fill(b.world, &seen, slot)
				seen.Players[slot] = past.Players[slot]
				inputs[slot] = player.Think(b.world, &view).Input()
				inputs[slot].ViewTime.Age = viewLagTicks
			}
		}
		b.prepare(inputs)
		tick(number)
		all.Inputs = append(all.Inputs, inputs)
	}
	all.Hash = b.frame().Hash()
	return &all
}

var traces = map[string]*trace{}

// traceOf records a fight once.
func traceOf(t testing.TB, f fight, ticks int) *trace {
	name := fmt.Sprintf("%s,%d.gob", strings.ReplaceAll(f.String(), "/", ","), ticks)
	if traces[name] != nil {
		return traces[name]
	}
	path := filepath.Join(*traceFolder, name)
	if file, err := os.ReadFile(path); *traceFolder != "" && err == nil {
		kept := &trace{}
		check(t, gob.NewDecoder(bytes.NewReader(file)).Decode(kept))
		traces[name] = kept
		return kept
	}
	traces[name] = record(t, f, ticks)
	if *traceFolder != "" {
		var file bytes.Buffer
		check(t, gob.NewEncoder(&file).Encode(traces[name]))
		check(t, os.WriteFile(path, file.Bytes(), 0o600))
	}
	return traces[name]
}

// verify fails unless a harness has played the same fight.
func (r *trace) verify(t testing.TB, b *harness) {
	if b.frame().Hash() != r.Hash {
		t.Fatal("the fight ended on another frame than the recording; a kept trace must be deleted once the simulation changes")
	}
}
