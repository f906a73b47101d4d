package library

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/salient-net/salient/core/script/internal/fmath"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// maxMechanicLine is about where a line that a mechanic prints is cut.
const maxMechanicLine = 4096

// maxIntBytes is the size of the longest int in decimal.
const maxIntBytes = 20

// A printer builds text as Godot's str does.
//
// In a mechanic it neither fails nor charges steps, and cuts the text instead: one side of a match may be printing
// where the other discards the line unformatted, and they must not differ.
type printer struct {
	m    *machine
	text []byte
}

// Join returns values as print writes them, with a separator between them.
func Join(m *vm.Machine, values []vm.Value, separator string) string {
	return string(joined(m, values, separator))
}

// joinedText is Join for a script.
func joinedText(m *machine, values []value, separator string) value {
	if len(values) == 1 && values[0].Kind() == vm.Int {
		return intText(m, values[0].Int())
	}
	return m.NewTextOfBytes(joined(m, values, separator))
}

// intText is str() of an int, which needs no printer.
func intText(m *machine, n int64) value {
	const steps = 12
	m.Spend(steps)
	var room [maxIntBytes]byte
	digits := strconv.AppendInt(room[:0], n, 10)
	text, content := m.NewASCII(len(digits))
	copy(content, digits)
	return text
}

func joined(m *machine, values []value, separator string) []byte {
	p := newPrinter(m)
	for i := range values {
		if i > 0 {
			p.write(separator)
		}
		p.item(&values[i])
	}
	return p.finish()
}

// newPrinter takes the machine's buffer, which finish gives back.
func newPrinter(m *machine) printer {
	p := printer{m, m.Buffer[:0]}
	m.Buffer = nil
	return p
}

// finish returns the text, which lasts until the next printer is made.
func (p *printer) finish() []byte {
	if cap(p.text) <= maxMechanicLine {
		p.m.Buffer = p.text
	}
	return p.text
}

func (p *printer) full() bool { return p.m.InMechanic() && len(p.text) >= maxMechanicLine }

func (p *printer) write(s string) {
	p.charge(len(s))
	if !p.full() {
		p.text = append(p.text, s...)
	}
}

func (p *printer) charge(bytes int) {
	if !p.m.InMechanic() {
		p.m.CheckSize(int64(len(p.text) + bytes))
		p.m.Spend(int64(8 + bytes/4))
	}
}

var escapes = strings.NewReplacer(
	`\`, `\\`, "\a", `\a`, "\b", `\b`, "\f", `\f`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\v", `\v`, `'`, `\'`, `"`, `\"`)

// item writes a value that is in no collection, with a short cut for the most common kinds.
func (p *printer) item(v *value) {
	switch {
	case v.Kind() == vm.String:
		p.write(v.Text())
	case v.Kind() == vm.Int && !p.full():
		p.decimalInt(v.Int())
	default:
		p.value(*v, 0)
	}
}

func (p *printer) decimalInt(n int64) {
	p.charge(maxIntBytes)
	p.text = strconv.AppendInt(p.text, n, 10)
}

// value writes a value. Inside a collection, which is at a depth above 0, a text is quoted.
func (p *printer) value(v value, depth int) {
	if p.full() || p.m.InMechanic() && depth >= maxNesting {
		return
	}
	switch kind := v.Kind(); kind {
	case vm.Nil:
		p.write("<null>")
	case vm.Bool:
		p.write(strconv.FormatBool(v.Bool()))
	case vm.Int:
		p.decimalInt(v.Int())
	case vm.Float:
		p.real(v.Float(), 14)
	case vm.Vector2, vm.Vector3, vm.Vector2i, vm.Vector3i:
		p.sequence("(", ")", kind.Parts(), func(i int) {
			if part := v.Part(i); part.Kind() == vm.Float {
				p.real(part.Float(), 6)
			} else {
				p.value(part, 0)
			}
		})
	case vm.String, vm.StringName:
		p.quoted(v, depth)
	case vm.Array, vm.Packed:
		// A _to_string may resize the array, which leaves this slice as long as it was.
		items := v.Items()
		p.sequence("[", "]", len(items), func(i int) { p.value(items[i], descend(p.m, depth)) })
	case vm.Dictionary:
		p.table(v.Table(), descend(p.m, depth))
	case vm.Handle:
		p.write("<" + v.Type().Name + "#" + strconv.FormatUint(uint64(v.Handle()), 10) + ">")
	default:
		p.object(v)
	}
}

func (p *printer) sequence(opening, closing string, count int, item func(i int)) {
	p.write(opening)
	for i := 0; i < count && !p.full(); i++ {
		if i > 0 {
			p.write(", ")
		}
		item(i)
	}
	p.write(closing)
}

func (p *printer) quoted(v value, depth int) {
	if depth == 0 {
		p.write(v.Text())
		return
	}
	if v.Kind() == vm.StringName {
		p.write("&")
	}
	p.write(`"` + escapes.Replace(v.Text()) + `"`)
}

func (p *printer) table(t *vm.Table, depth int) {
	p.write("{ ")
	separator := ""
	for key, item := range t.All {
		if p.full() {
			break
		}
		p.write(separator)
		p.value(key, depth)
		p.write(": ")
		p.value(item, depth)
		separator = ", "
	}
	p.write(" }")
}

func (p *printer) object(v value) {
	if p.m.InMechanic() {
		p.write("<" + v.Type().Name + ">")
		return
	}
	if v.Kind() == vm.Object {
		if member := v.Record().Class.Find("_to_string"); member != nil && member.Method != nil {
			// The text so far must count while the script runs, since it may print further objects.
			p.m.SetAside(len(p.text))
			text := p.m.Convert(p.m.Invoke(member.Method, v), stringType)
			p.m.SetAside(-len(p.text))
			p.write(text.Text())
			return
		}
	}
	p.m.Fail("%s has no text but its address; print its members, or give its class a _to_string()", v.Type())
}

// real writes a float with about a number of significant digits: 14, or 6 for a part of a vector.
func (p *printer) real(x float64, digits int) {
	if whole := fmath.ToInt(x); float64(whole) == x {
		p.write(strconv.FormatInt(whole, 10) + ".0")
		return
	}
	if size := math.Abs(x); size > 10 && isFinite(size) {
		magnitude := fmath.Log10(size)
		if digits == 6 {
			magnitude = float64(float32(magnitude))
		}
		digits -= int(magnitude)
	}
	p.write(decimal(p.m, x, digits))
}

// decimal writes a float with at most a number of decimals, or with 6 if that is negative. One zero may end it.
func decimal(m *machine, x float64, decimals int) string {
	switch {
	case math.IsNaN(x):
		return "nan"
	case math.IsInf(x, 1):
		return "inf"
	case math.IsInf(x, -1):
		return "-inf"
	case decimals < 0:
		decimals = 6
	}
	text := strconv.AppendFloat(make([]byte, 0, 32), x, 'f', min(decimals, 32), 64)
	if !m.InMechanic() {
		_, exponent := math.Frexp(x)
		m.Spend(int64(128 + 8*max(exponent, -exponent)))
	}
	if decimals > 0 {
		text = bytes.TrimRight(text, "0")
		if bytes.HasSuffix(text, []byte(".")) {
			text = append(text, '0')
		}
	}
	return string(text)
}

// num is String.num.
func num(m *machine, x float64, decimals int) string {
	if decimals < 0 {
		decimals = 14
		if size := math.Abs(x); size > 10 && isFinite(size) {
			decimals -= int(fmath.Log10(size))
		}
	}
	return decimal(m, x, decimals)
}

func printing(level vm.Level, separator string) *builtin {
	const steps = 500
	return variadic(raw(func(m *machine, a []value) value {
		m.Spend(steps)
		// A mechanic's printer charges nothing, and a collection can fill a line with little code.
		if m.InMechanic() && slices.ContainsFunc(a, func(v value) bool { return v.Kind() > vm.StringName && v.Kind() != vm.Handle }) {
			m.Spend(maxMechanicLine)
		}
		if m.Print == nil && m.InMechanic() {
			return value{}
		}
		if text := Join(m, a, separator); m.Print != nil {
			m.Print(m.Position(), level, text)
		}
		return value{}
	}, voidType))
}
