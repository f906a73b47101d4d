package replay

import (
	"encoding/binary"
	"iter"
	"slices"
	"sync"
	"unsafe"

	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/core/sim"
)

var frameLayout = sync.OnceValue(structlayout.Of[sim.Frame])

// A Batch holds copies of steps in a fixed amount of memory, so that a tick can hand them to a Writer
// on another goroutine at the cost of a few block copies.
type Batch struct {
	memory []byte
	steps  int
	full   bool

	frame sim.Frame
	step  Step
}

// NewBatch returns an empty batch with room for a number of bytes.
func NewBatch(bytes int) *Batch {
	frameLayout() // computed now, so that Add does not allocate
	return &Batch{memory: make([]byte, 0, bytes)}
}

// Len returns how many steps the batch has.
func (b *Batch) Len() int { return b.steps }

// annotationHead is the fixed-size part of an Annotation.
type annotationHead struct {
	kind   AnnotationKind
	team   sim.Team
	player sim.ID
	amount int
}

// Add copies a step and allocates nothing. It reports false, and adds nothing, if there is no room.
func (b *Batch) Add(s Step) bool {
	start := len(b.memory)
	b.put(structlayout.Memory(s.Inputs))
	b.put(structlayout.Memory(s.Commands))
	b.put(structlayout.Memory(s.Events))
	counts := [2]int{len(s.Annotations), 0}
	if s.Frame != nil {
		counts[1] = 1
	}
	b.put(structlayout.Memory(counts[:]))
	for _, n := range s.Annotations {
		b.put(structlayout.Memory([]annotationHead{{n.Kind, n.Team, n.Player, n.Amount}}))
		b.put(unsafe.Slice(unsafe.StringData(n.Name), len(n.Name)))
		b.put(n.Data)
	}
	if s.Frame != nil {
		b.put(structlayout.Own(s.Frame))
		for i := range frameLayout().Lists {
			b.put(structlayout.Rows(s.Frame, &frameLayout().Lists[i]))
		}
	}
	if b.full {
		b.memory = b.memory[:start]
		b.full = false
		return false
	}
	b.steps++
	return true
}

const lengthBytes = 4

func (b *Batch) put(part []byte) {
	b.full = b.full || lengthBytes+len(part) > cap(b.memory)-len(b.memory)
	if !b.full {
		b.memory = append(binary.LittleEndian.AppendUint32(b.memory, uint32(len(part))), part...)
	}
}

// parts reads what put wrote.
type parts []byte

func (p *parts) next() []byte {
	end := lengthBytes + binary.LittleEndian.Uint32(*p)
	part := (*p)[lengthBytes:end]
	*p = (*p)[end:]
	return part
}

func nextRows[T any](p *parts, rows []T) []T {
	var row T
	part := p.next()
	count := len(part) / int(unsafe.Sizeof(row))
	rows = slices.Grow(rows[:0], count)[:count]
	copy(structlayout.Memory(rows), part)
	return rows
}

// Drain yields the steps with their indices, each valid until the next, and leaves the batch empty.
func (b *Batch) Drain() iter.Seq2[int, *Step] {
	return func(yield func(int, *Step) bool) {
		in, steps := parts(b.memory), b.steps
		b.memory = b.memory[:0]
		b.steps = 0
		for i := range steps {
			b.read(&in)
			if !yield(i, &b.step) {
				return
			}
		}
	}
}

func (b *Batch) read(in *parts) {
	s := &b.step
	s.Inputs = nextRows(in, s.Inputs)
	s.Commands = nextRows(in, s.Commands)
	s.Events = nextRows(in, s.Events)
	counts := nextRows(in, make([]int, 2))
	s.Annotations = s.Annotations[:0]
	s.Frame = nil
	for range counts[0] {
		head := nextRows(in, make([]annotationHead, 1))[0]
		s.Annotations = append(s.Annotations, Annotation{head.kind, head.player, head.team, string(in.next()), in.next(), head.amount})
	}
	if counts[1] == 0 {
		return
	}
	s.Frame = &b.frame
	own := in.next()
	for _, f := range frameLayout().Fields {
		f.Store(structlayout.Own(s.Frame), f.Load(own))
	}
	for _, l := range frameLayout().Lists {
		part := in.next()
		copy(structlayout.Resize(s.Frame, &l, len(part)/l.Row.Size), part)
	}
}
