package generate

import (
	"strconv"
	"strings"
)

// These marks stand in a line's text until it is spelt.
const (
	// softBreak is where the line may be broken as it is, being inside brackets. hardBreak needs a backslash.
	softBreak = "\x01"
	hardBreak = "\x02"
	// lineNumber becomes the number of the line on which the statement starts.
	lineNumber = "\x03"
)

type line struct {
	indent int
	text   string
}

func (g *generator) write(text string) { g.lines = append(g.lines, line{g.indent, text}) }

// spell lays the program out in one of the ways in which people save scripts.
func (g *generator) spell() []byte {
	unit := g.oneOf("\t", "\t", "    ", "  ")
	untidy := g.oneIn(2)
	var out []string
	for _, l := range g.lines {
		indent := strings.Repeat(unit, l.indent)
		if untidy && g.oneIn(10) {
			out = append(out, g.oneOf("", indent, "# größe: \"unclosed", indent+"## 注释 \\", indent+unit+"# deeper"))
		}
		text := strings.ReplaceAll(l.text, lineNumber, strconv.Itoa(len(out)+1))
		text = indent + g.breakLine(text, indent+unit+unit, untidy)
		if untidy && g.oneIn(10) {
			text += g.oneOf(" ", "  # why", "\t#")
		}
		out = append(out, strings.Split(text, "\n")...)
	}
	end := g.oneOf("\n", "\n", "\n", "\r\n")
	return []byte(g.oneOf("", "", "", "", "\ufeff") + strings.Join(out, end) + g.oneOf(end, end, ""))
}

func (g *generator) breakLine(text, indent string, untidy bool) string {
	var spelt strings.Builder
	for _, r := range text {
		switch mark := string(r); {
		case mark != softBreak && mark != hardBreak:
			spelt.WriteRune(r)
		case !untidy || !g.oneIn(15):
		case mark == hardBreak:
			spelt.WriteString("\\\n" + indent)
		default:
			spelt.WriteString(g.oneOf("\n", "\n"+indent, "# more\n"+indent))
		}
	}
	return spelt.String()
}
