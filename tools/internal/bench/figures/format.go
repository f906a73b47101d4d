package figures

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/salient-net/salient/tools/internal/bench/results"
)

// A format writes a figure with its unit.
type format func(float64) string

// number keeps three significant digits, and all those before the point.
func number(v float64) string {
	decimals := 0
	for limit := 99.95; decimals < 3 && v != 0 && math.Abs(v) < limit; limit /= 10 {
		decimals++
	}
	return grouped(strconv.FormatFloat(v, 'f', decimals, 64))
}

func count(v float64) string { return grouped(strconv.FormatFloat(v, 'f', 0, 64)) }

func grouped(digits string) string {
	whole, _, _ := strings.Cut(digits, ".")
	for at := len(whole) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

func duration(ns float64) string {
	for _, unit := range []string{"ns", "µs", "ms"} {
		if ns < 999.5 {
			return number(ns) + " " + unit
		}
		ns /= 1000
	}
	return number(ns) + " s"
}

func megabytes(bytes float64) string { return number(bytes/1e6) + " MB" }

func kbps(v float64) string { return number(v) + " kbps" }

func percent(share float64) string { return number(100*share) + "%" }

// of formats a sample's median, and the furthest run's distance from it.
func (f format) of(s results.Sample) string {
	switch spread := max(s.Most-s.Median, s.Median-s.Least); {
	case s.Runs == 0:
		return ""
	case spread == 0:
		return f(s.Median)
	case s.Median == 0:
		return fmt.Sprintf("%s, at most %s", f(0), f(s.Most))
	default:
		return fmt.Sprintf("%s ±%.0f%%", f(s.Median), math.Ceil(100*spread/s.Median))
	}
}

// table returns nothing if there are no rows.
func table(head []string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	line := func(cells []string) string {
		text := "|"
		for _, cell := range cells {
			text += strings.TrimRight(" "+strings.ReplaceAll(cell, "|", `\|`), " ") + " |"
		}
		return text + "\n"
	}
	text := line(head) + strings.Repeat("|---", len(head)) + "|\n"
	for _, row := range rows {
		text += line(row)
	}
	return text
}

func code(name string) string { return "`" + name + "`" }
