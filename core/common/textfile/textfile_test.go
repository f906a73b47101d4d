package textfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/salient-net/salient/core/internal/alloctest"
)

const limit = 1 << 20

func parse(text string) (*TOML, error) { return ParseTOML("f", []byte(text), limit) }

func utf16(order unicode.Endianness, mark unicode.BOMPolicy, text string) string {
	out, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
	return out
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "# Zoë\nname = '😀'\n\n[match]\nlengths = [\n  60,\n]\n"
	want, err := parse(clean)
	if err != nil || len(want.Keys) != 3 || want.Keys[2].Line != 5 {
		t.Fatalf("%+v: %v", want, err)
	}
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	for _, saved := range []string{
		windows, "\ufeff" + windows, strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, "\n", " \t\n"), strings.TrimSpace(clean),
		utf16(unicode.LittleEndian, unicode.UseBOM, windows), utf16(unicode.BigEndian, unicode.UseBOM, clean),
	} {
		if got, err := parse(saved); err != nil || !cmp.Equal(got.Tree, want.Tree) || !cmp.Equal(got.Keys, want.Keys) {
			t.Errorf("%q gives %+v: %v", saved, got, err)
		}
	}
}

func TestASlipIsNamedWithItsLineAndItsFix(t *testing.T) {
	for fix, lines := range map[string][]string{
		"save it as UTF-8":     {"a = 'Zo\xeb'", utf16(unicode.LittleEndian, unicode.IgnoreBOM, "a = 1")},
		"a has curly quotes":   {"a = “31337”", "a = ‘31337’", `a = "31337”`, "a = [„31337“]"},
		"type the line again":  {"a\u00a0= 31337", "a =\u00a031337", "\u200ba = 1", "\ufeffa = 1"},
		"use the minus sign":   {"a = −31337", "a = [1, –2]"},
		"in single quotes":     {`a = "C:\Users\31337"`, `a = ["maps\31337"]`, `a = "C:\"`},
		"decimals with a poin": {"a = 31337,5", "a = -0,5 # b", "a = 31 337", "a = {b = 1,5}", "a = 1.200,5", "a = 31'337"},
		"a digit on each side": {"a = .31337", "a = [1, 31337.]"},
		"in lower case":        {"a = True", "a = FALSE # b", "a = yes"},
		"Markdown block":       {"```toml"},
		"use #":                {"; 31337", "  // 31337"},
		"has no value":         {"a =", "a = # b"},
		"or else be in quotes": {"a = x31337", "a = 90s", "a = 127.0.0.1:31337", `a = C:\31337`},
		"write key = value":    {"a: 31337", "a = '31337", "[a", "a = ['é’' '31337']"},
		"first is there twice": {"first = 31337"},
	} {
		for _, line := range lines {
			_, err := parse("first = 'a “b”'\r\n" + line + "\r\n")
			if got := fmt.Sprint(err); !strings.HasPrefix(got, "f:2: ") || !strings.Contains(got, fix) || strings.Contains(got, "337") {
				t.Errorf("%q gives %s; want %q, and no value", line, got, fix)
			}
		}
	}
}

func TestAFaultFindsItsLine(t *testing.T) {
	d, _ := parse("[a]\nb = [\n1,\n{c = 1}]\n[[t]]\nx = 1\n[[t]]\n\nx = 2")
	for key, line := range map[string]int{"a.b[0]": 2, "a.b[1].c": 4, "a.missing": 1, "t[0].x": 6, "t[1].x": 9, "t[1].y": 7, "z": 0} {
		if got := d.Fault(key, "").(*Error).Line; got != line { //nolint:errorlint // it is never wrapped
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
		if version, err := d.Version(2); fmt.Sprint(version, " ", err) != want || err == nil && d.Tree["version"] != nil {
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
		nested := d.Tree["t"].([]any)[1].(map[string]any)["b"].([]any)[0].(map[string]any)["c"]
		for _, value := range []any{d.Tree["a"], nested} {
			number, _ := Number(value)
			if _, whole := Whole(value); whole != wantWhole || number != 25 || !whole && Describe(value) != "25.000 (write 25 or 25000)" {
				t.Errorf("%s gives %s: %g, and whole is %t", literal, Describe(value), number, whole)
			}
		}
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
		{"a = " + strings.Repeat("[", many), "nested past"},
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
