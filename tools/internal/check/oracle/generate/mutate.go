package generate

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

var (
	tokenPattern = regexp.MustCompile(`&?"(?:\\.|[^"\\\n])*"|[\pL_][\pL\pN_]*|\d[\w.]*|[-+*/%<>=!&|^:~]+|\S`)
	// ownNamePattern matches the names that newName gives.
	ownNamePattern = regexp.MustCompile(`^[\pL_]+\d+$`)
)

// confusions are sets of tokens that a slip may exchange. None has a transcendental function or **, whose results may
// not reach exact output.
var confusions = [][]string{
	strings.Fields("bool int float String StringName Vector2 Vector3 Vector2i Vector3i Kind Array Dictionary Variant void"),
	strings.Fields("+ - * / % & | ^ << >> == != < <= > >= and or in is as"),
	strings.Fields("= := += -= *= /= %= |= <<= :"),
	strings.Fields(`0 1 -1 2 3 0.0 1.5 true false null "a" &"a" [] {} self Kind.IDLE Kind Vector2.UP Vector3.UP Vector2i.UP`),
	strings.Fields("break continue return pass"),
	strings.Fields("var const"),
	strings.Fields("if elif while match"),
	strings.Fields("x y z w"),
}

// Mutant returns the program of a seed with one slip in it. It may be wrong in any way, or never end.
func Mutant(seed uint64) Program {
	program := New(seed)
	g := &generator{random: rand.New(rand.NewPCG(seed, 0x511b))}
	if g.oneIn(8) {
		program.Source = []byte(g.slipOfLine(string(program.Source)))
	} else {
		program.Source = []byte(g.slipOfToken(string(program.Source)))
	}
	return program
}

// slipOfLine drops, repeats or moves a line, or changes its indentation.
func (g *generator) slipOfLine(source string) string {
	lines := strings.SplitAfter(source, "\n")
	at := g.random.IntN(len(lines))
	switch g.random.IntN(5) {
	case 0:
		lines = slices.Delete(lines, at, at+1)
	case 1:
		lines = slices.Insert(lines, at, lines[at])
	case 2:
		other := g.random.IntN(len(lines))
		lines[at], lines[other] = lines[other], lines[at]
	case 3:
		lines[at] = g.oneOf("\t", " ", "    ") + lines[at]
	default:
		lines[at] = strings.TrimPrefix(strings.TrimPrefix(lines[at], "\t"), "  ")
	}
	return strings.Join(lines, "")
}

// slipOfToken drops a token, or puts a similar one in its place.
func (g *generator) slipOfToken(source string) string {
	spans := tokenPattern.FindAllStringIndex(source, -1)
	var ownNames []string
	for _, span := range spans {
		if token := source[span[0]:span[1]]; ownNamePattern.MatchString(token) {
			ownNames = append(ownNames, token)
		}
	}
	for {
		span := pick(g, spans)
		token := source[span[0]:span[1]]
		set := slices.IndexFunc(confusions, func(set []string) bool { return slices.Contains(set, token) })
		var replacement string
		switch line := lineAround(source, span[0]); {
		case strings.Contains(line, "rand") || strings.Contains(line, "shuffle"):
			// A slip here could let chance reach the output.
			continue
		case set >= 0:
			replacement = pick(g, confusions[set])
		case ownNamePattern.MatchString(token) && g.oneIn(2):
			replacement = pick(g, ownNames)
		case ownNamePattern.MatchString(token) || strings.ContainsAny(token[:1], `0123456789"&`):
			replacement = pick(g, confusions[3])
		case !g.oneIn(20):
			continue
		}
		return source[:span[0]] + replacement + source[span[1]:]
	}
}

func lineAround(source string, at int) string {
	line, _, _ := strings.Cut(source[strings.LastIndexByte(source[:at], '\n')+1:], "\n")
	return line
}
