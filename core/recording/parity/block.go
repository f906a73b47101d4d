package parity

import (
	"errors"
	"fmt"

	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/core/recording/internal/columns"
	"github.com/salient-net/salient/core/sim"
)

const countsTable = "CommandCounts"

// A block is the inputs and the commands of up to blockTicks ticks, in the order of the ticks.
type block struct {
	inputs   []sim.Input
	commands []sim.Command
	// counts says how many of the commands each tick has.
	counts []countRow
}

type countRow struct{ Count uint32 }

func (b *block) encode(w *columns.Writer, slots int) []byte {
	w.AddSeries(inputsTable, inputLayout().Layout, structlayout.Memory(b.inputs), func(row int) uint32 { return uint32(row % slots) })
	w.AddRows(commandsTable, commandLayout().Layout, structlayout.Memory(b.commands))
	columns.AddTable(w, countsTable, b.counts)
	return w.Finish(0, 0)
}

func decodeBlock(content []byte, ticks, slots int) (*block, error) {
	b := &block{}
	var bySlot []sim.Input
	err := columns.Read(content, ErrStale, func(in *columns.Block) {
		bySlot = columns.ReadTable[sim.Input](in, inputsTable, ticks*slots)
		b.commands = columns.ReadTable[sim.Command](in, commandsTable, maxBlockCommands)
		b.counts = columns.ReadTable[countRow](in, countsTable, ticks)
	})
	if err != nil {
		return nil, err
	}
	var total uint64
	for _, row := range b.counts {
		total += uint64(row.Count)
	}
	if len(b.counts) != ticks || total != uint64(len(b.commands)) {
		return nil, errors.New("a count of commands is missing or wrong")
	}
	if len(bySlot) != ticks*slots {
		return nil, fmt.Errorf("a block has %d inputs for %d ticks of %d players", len(bySlot), ticks, slots)
	}
	b.inputs = make([]sim.Input, len(bySlot))
	for i, in := range bySlot {
		slot, tick := i/ticks, i%ticks
		b.inputs[tick*slots+slot] = in
	}
	return b, nil
}
