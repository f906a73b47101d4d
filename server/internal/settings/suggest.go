package settings

import (
	"fmt"
	"strings"
)

// suggest finds the key that was most likely meant.
func suggest(key string, fields []field) string {
	last := func(key string) string { return key[strings.LastIndex(key, ".")+1:] }
	best, least := "", 3
	for _, f := range fields {
		if d := distance(strings.ToLower(fmt.Sprintf("%.64s", last(key))), last(f.key)); d < least {
			best, least = f.key, d
		}
	}
	switch {
	case best == "":
		return "; --check prints them all"
	case strings.Contains(key, ".") && !strings.Contains(best, "."):
		return fmt.Sprintf("; did you mean %s, above the first [table]?", best)
	}
	return fmt.Sprintf("; did you mean %s?", best)
}

// distance counts the edits that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
