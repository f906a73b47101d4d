package textfile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

// A slip is a way in which people miss TOML: what the line looks like, and what to do about it.
type slip struct {
	pattern *regexp.Regexp
	advice  string
}

// slips are tried in order, on a line that does not parse.
var slips = sync.OnceValue(func() []slip {
	// These match from the start of a line to somewhere that is in no string or comment.
	const outside, value = `^(?:[^"'#]|"[^"]*"|'[^']*')*`, `^[^"'#=]*=\s*`
	return []slip{
		{regexp.MustCompile("^\\s*```"), "is the fence of a Markdown block: delete it"},
		{regexp.MustCompile(`^\s*(;|//)`), "starts a comment in another language's way: use #"},
		{regexp.MustCompile(outside + `[‘’‚“”„«»]|=\s*["'][^"']*[‘’“”]\s*$`), `has curly quotes: use straight ones, " or '`},
		{regexp.MustCompile(outside + `[^\P{Z} ]|` + outside + `\p{Cf}`), "has a no-break space or an invisible character: type the line again"},
		{regexp.MustCompile(outside + `[−–—]`), "has a dash: use the minus sign of the keyboard, -"},
		{regexp.MustCompile(outside + `"[^"]*\\`), `has \ between double quotes: put a path in single quotes, or write it with /`},
		{regexp.MustCompile(outside + `=\s*[-+]?[\d.]+[, '’]\d`), "has a comma or a gap in a number: write decimals with a point, as 1.5, and thousands as 1500"},
		{regexp.MustCompile(outside + `([^\w.]\.\d|\d\.([^\w.]|$))`), "needs a digit on each side of a decimal point, as in 0.5"},
		{regexp.MustCompile(`(?i)` + value + `(true|false|yes|no|on|off)\s*(#|$)`), "must be true or false in lower case, or else text in quotes"},
		{regexp.MustCompile(value + `(#|$)`), `has no value: give one, or put # before the line`},
		{regexp.MustCompile(value + `[^"'\[{\s]`), "must be a plain number with no unit, or else be in quotes"},
	}
})

var leadingKey = regexp.MustCompile(`^\s*([\w.-]{1,64})\s*[=:]`)

func syntaxError(name string, text []byte, err error) error {
	problem := strings.TrimPrefix(err.Error(), "toml: ")
	decode, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return &Error{File: name, Problem: problem}
	}
	number, column := decode.Position()
	e := &Error{File: name, Line: number, Key: "this line"}
	line := ""
	if strings.Contains(problem, "nested more than") {
		return &Error{File: name, Line: number, Problem: tooDeep}
	}
	left := number
	for each := range strings.Lines(string(text)) {
		left--
		if left == 0 {
			line = each[:min(len(each), 4<<10)]
		}
	}
	if key := leadingKey.FindStringSubmatch(line); key != nil {
		e.Key = key[1]
	}
	if strings.Contains(problem, "already") {
		e.Problem = "is there twice"
		return e
	}
	e.Problem = fmt.Sprintf("is not TOML at column %d: write key = value, close each quote and bracket, and put commas between the entries of a list", column)
	for _, s := range slips() {
		if s.pattern.MatchString(line) {
			e.Problem = s.advice
			break
		}
	}
	return e
}
