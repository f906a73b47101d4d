package textfile

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/salient-net/salient/core/internal/alloctest"
)

const limit = 1 << 20

func parse(text string) (*Node, error) { return ParseTOML("f", []byte(text), limit) }

func utf16(order unicode.Endianness, mark unicode.BOMPolicy, text string) string {
	out, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
	return out
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "# Zoë\nname = '😀'\n\n[match]\nlengths = [\n  60,\n]\n"
	want, err := parse(clean)
	if err != nil || len(want.Children) != 2 || want.Get("name").Text != "😀" || want.Get("match").Get("lengths").Line != 5 {
		t.Fatalf("%+v: %v", want, err)
	}
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	for _, saved := range []string{
		windows, "\ufeff" + windows, strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, "\n", " \t\n"), strings.TrimSpace(clean),
		utf16(unicode.LittleEndian, unicode.UseBOM, windows), utf16(unicode.BigEndian, unicode.UseBOM, clean),
	} {
		if got, err := parse(saved); err != nil || !cmp.Equal(got, want, cmp.AllowUnexported(Node{})) {
			t.Errorf("%q gives %+v: %v", saved, got, err)
		}
	}
}

func TestASyntaxErrorIsNamedWithItsLineAndItsCause(t *testing.T) {
	for cause, lines := range map[string][]string{
		"save it as UTF-8":                  {"a = 'Zo\xeb'", utf16(unicode.LittleEndian, unicode.IgnoreBOM, "a = 1")},
		"a is not TOML at column 5 (U+201":  {"a = “31337”", "a = ‘31337’"},
		"straight quotes":                   {`a = "31337”`, "a = [„31337“]", "a = x31337", "a = 90s", "a = 127.0.0.1:31337", `a = C:\31337`},
		"U+00A0":                            {"a =\u00a031337", "a\u00a0= 31337"},
		"U+200B":                            {"\u200ba = 1"},
		"U+FEFF":                            {"\ufeffa = 1"},
		"expected '=' after key":            {"a: 31337"},
		"U+2212 '−'":                        {"a = −31337"},
		"U+2013 '–'":                        {"a = [1, –2]"},
		`'single' if it has a \`:            {`a = "C:\Users\31337"`, `a = ["maps\31337"]`, `a = "C:\"`},
		"U+002C ','":                        {"a = 31337,5", "a = -0,5 # b", "a = 1.200,5"},
		"numbers as 1500 or 0.5":            {"a = 31 337", "a = {b = 1,5}", "a = 31'337", "a = .31337", "a = [1, 31337.]", "a = 31337e999"},
		"in lower case":                     {"a = True", "a = FALSE # b", "a = yes"},
		"invalid character at start of key": {"```toml", "; 31337", "  // 31337"},
		"at start of value":                 {"a =", "a = # b"},
		"Write key = value":                 {"a = '31337", "[a", "a = ['é’' '31337']"},
		"key first is already defined":      {"first = 31337"},
	} {
		for _, line := range lines {
			_, err := parse("first = 'a “b”'\r\n" + line + "\r\n")
			if got := fmt.Sprint(err); !strings.HasPrefix(got, "f:2: ") || !strings.Contains(got, cause) || strings.Contains(got, "337") || strings.Contains(got, "'x'") {
				t.Errorf("%q gives %s; want %q, and no value", line, got, cause)
			}
		}
	}
}

func TestAFaultFindsItsLine(t *testing.T) {
	d, _ := parse("[a]\nb = [\n1,\n{c = 1}]\n[[t]]\nx = 1\n[[t]]\n\nx = 2")
	for key, line := range map[string]int{"a.b[0]": 2, "a.b[1].c": 4, "a.missing": 1, "t[0].x": 6, "t[1].x": 9, "t[1].y": 7, "z": 0} {
		if got := d.Locate(Errorf(key, "")).(*Error).Line; got != line { //nolint:errorlint // it is never wrapped
			t.Errorf("%s is on line %d, not %d", key, line, got)
		}
	}
}

func TestVersions(t *testing.T) {
	for text, want := range map[string]string{
		"a = 1": "1 <nil>", "version = 2.0": "2 <nil>", "a = 1\nversion = 3": "0 f:2: version is 3, and this release reads up to 2: use a newer one",
		"version = '1'": `0 f:1: version is the text "1", and must be a whole number with no quotes, such as 2`,
	} {
		d, _ := parse(text)
		if version, err := d.Version(2); fmt.Sprint(version, " ", err) != want || d.Without("version").Get("version") != nil {
			t.Errorf("%q gives %d, %v", text, version, err)
		}
	}
}

func TestAPointThatMayGroupThousandsMakesNoWholeNumber(t *testing.T) {
	for literal, wantWhole := range map[string]bool{"25.000": false, "+25.000": false, "25": true, "25.0": true, "25.00": true, "25.0000": true} {
		d, err := parse(fmt.Sprintf("a = %s\n[[t]]\n[[t]]\nb = [{c = %[1]s}]", literal))
		if err != nil {
			t.Fatal(err)
		}
		nested := d.Get("t").Children[1].Get("b").Children[0].Get("c")
		for _, n := range []*Node{d.Get("a"), nested} {
			var number float32
			var whole int
			numberErr := FieldOf(&number).Bind(n)
			wholeErr := FieldOf(&whole).Bind(n)
			if numberErr != nil || number != 25 || (whole == 25) != wantWhole || !wantWhole && !strings.Contains(fmt.Sprint(wholeErr), "25000), and must be a whole number") {
				t.Errorf("%s gives %g, %v and %d, %v", literal, number, numberErr, whole, wholeErr)
			}
		}
	}
}

func TestEachWayToWriteAValueIsBound(t *testing.T) {
	type document struct {
		Whole   []int           `toml:"whole"`
		Numbers []float64       `toml:"numbers"`
		Texts   []string        `toml:"texts"`
		Lengths []time.Duration `toml:"lengths"`
		Times   []time.Time     `toml:"times"`
	}
	d, err := parse(`whole = [1_000, +7, 0x1f, 0o17, 0b11, 1e3, -0]
numbers = [1_0.2_5, -5E-1, 3, -inf]
texts = ["a\tb\u00e9", 'c\d', """
e"""]
lengths = ["90s", '2d', 0, 0.0]
times = [2030-01-31, 2030-01-31 18:00:00, 2030-01-31T20:00:00+02:00]`)
	if err != nil {
		t.Fatal(err)
	}
	var got document
	evening := time.Date(2030, 1, 31, 18, 0, 0, 0, time.UTC)
	want := document{
		[]int{1000, 7, 31, 15, 3, 1000, 0}, []float64{10.25, -0.5, 3, math.Inf(-1)}, []string{"a\tbé", `c\d`, "e"},
		[]time.Duration{90 * time.Second, 48 * time.Hour, 0, 0}, []time.Time{evening.Add(-18 * time.Hour), evening, evening},
	}
	if err := FieldOf(&got).Bind(d); err != nil || !cmp.Equal(got, want) {
		t.Errorf("%v\n%s", err, cmp.Diff(want, got))
	}
}

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestPastALimitComesACheapRefusal(t *testing.T) {
	const many = 50_000
	for _, c := range []struct{ text, want string }{
		{strings.Repeat("a.", many) + "a = 1", "f:1: tables and lists are nested past the limit of 16"},
		{"\na = " + strings.Repeat("[", 17) + strings.Repeat("]", 17), "f:2: tables and lists are nested past"},
		{"a = " + strings.Repeat("{a=", 5000) + "1" + strings.Repeat("}", 5000), "nested past"},
		{"a = " + strings.Repeat("[", many), "are nested more than"},
		{"[" + strings.Repeat("a", many) + "]\n" + numbered("k%d=1\n", 8000), "over the limit of 256 bytes"},
		{numbered("k%d=1\n", many), "f:8193: the file is past the limit of 8192 keys"},
		{"a = [" + strings.Repeat("{b=1},", 9000) + "]", "limit of 8192 keys"},
		{strings.Repeat("[[a]]\n", 70_000), "limit of 65536 repeated keys"},
		{`"\u001b[2J" = 1`, "a key has a character that cannot be shown"},
		{strings.Repeat("#", limit+1), "f: the file is over the limit of 1048576 bytes"},
	} {
		var err error
		if bytes := alloctest.Bytes(func() { _, err = parse(c.text) }); !strings.Contains(fmt.Sprint(err), c.want) || bytes > 40<<20 {
			t.Errorf("%.20q took %d bytes to give %v; want %s", c.text, bytes, err, c.want)
		}
	}
}

func TestTenTimesTheTextTakesTenTimesTheMemory(t *testing.T) {
	for _, format := range []string{"k%d = 1\n", "[t%d]\nk = [1, 2]\n", "[[t]]\nk = %d\n"} {
		cost := func(count int) uint64 {
			text := numbered(format, count)
			return alloctest.Bytes(func() {
				if _, err := parse(text); err != nil {
					t.Fatal(err)
				}
			})
		}
		if usual, large := cost(200), cost(2000); large > 16*usual {
			t.Errorf("%q: %d bytes, and then %d", format, usual, large)
		}
	}
}
