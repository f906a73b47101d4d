package settings

import (
	"fmt"
	"strings"

	"github.com/salient-net/salient/server/internal/ops/typo"
)

// suggest finds the key that was most likely meant.
func suggest(key string, fields []field) string {
	last := func(key string) string { return key[strings.LastIndex(key, ".")+1:] }
	best, least := "", 3
	for _, f := range fields {
		if d := typo.Distance(strings.ToLower(fmt.Sprintf("%.64s", last(key))), last(f.key)); d < least {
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
