package parity

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/salient-net/salient/core/geom"
)

// MarkTicks is how many ticks one checksum of Marks covers. Fewer would locate a change more closely, but make the pins
// larger.
const MarkTicks = 20

const markBytes = 2

// Marks are short checksums for each entity or field, by name: one for every MarkTicks. A pin (a trace's recorded
// results) stores them, to show which parts of the frame differ in a later build.
type Marks map[string][]byte

// Differing returns the names whose marks differ in the period that holds a step.
func (m Marks) Differing(other Marks, step int) []string {
	all := Marks{}
	maps.Copy(all, m)
	maps.Copy(all, other)
	period := (step - 1) / MarkTicks
	names := slices.DeleteFunc(slices.Collect(maps.Keys(all)), func(name string) bool { return m.at(name, period) == other.at(name, period) })
	// With the shorter name first, Players[9] comes before Players[10].
	slices.SortFunc(names, func(a, b string) int {
		tableA, _, _ := strings.Cut(a, "[")
		tableB, _, _ := strings.Cut(b, "[")
		if tableA == tableB && len(a) != len(b) {
			return len(a) - len(b)
		}
		return strings.Compare(a, b)
	})
	return names
}

func (m Marks) at(name string, period int) uint16 {
	if series := m[name]; len(series) >= (period+1)*markBytes {
		return binary.LittleEndian.Uint16(series[period*markBytes:])
	}
	return 0
}

func (m Marks) add(name string, period int, sum uint16) {
	if sum == 0 {
		return
	}
	sum += m.at(name, period)
	if short := (period+1)*markBytes - len(m[name]); short > 0 {
		m[name] = append(m[name], make([]byte, short)...)
	}
	binary.LittleEndian.PutUint16(m[name][period*markBytes:], sum)
}

// A markCollector sums a hash of each value, by entity and by field. A zero adds nothing, and a field's hash
// depends on its name. So adding a field changes no other field's marks, and no entity's until it is used.
type markCollector struct {
	entities, fields Marks
	columns          map[string][]markedColumn // by table
}

type markedColumn struct {
	path string
	key  uint64
}

func newMarkCollector() *markCollector {
	return &markCollector{Marks{}, Marks{}, map[string][]markedColumn{}}
}

func (m *markCollector) observe(s *Step) {
	period := (s.Number - 1) / MarkTicks
	for _, t := range s.outcome() {
		columns := m.columnsOf(&t)
		fieldSums := make([]uint16, len(columns))
		for row := range t.Rows {
			var rowSum uint16
			random := geom.Random(uint64(s.Number)<<32 | uint64(row))
			salt := random.Uint64()
			for i := range columns {
				if bits := t.Bits(row, i); bits != 0 {
					mixed := geom.Random(bits ^ columns[i].key ^ salt)
					sum := uint16(mixed.Uint64())
					rowSum += sum
					fieldSums[i] += sum
				}
			}
			if t.Name != eventsTable { // an event's row index does not identify an entity
				m.entities.add(t.rowName(row), period, rowSum)
			}
		}
		for i, sum := range fieldSums {
			m.fields.add(columns[i].path, period, sum)
		}
	}
}

func (m *markCollector) columnsOf(t *Table) []markedColumn {
	if m.columns[t.Name] == nil {
		for i, field := range t.Fields() {
			m.columns[t.Name] = append(m.columns[t.Name], markedColumn{t.Path(i), xxhash.Sum64String(field.Name)})
		}
	}
	return m.columns[t.Name]
}
