package names

import (
	"cmp"
	"fmt"
	"slices"
)

// Unique returns a normalized name as it is if it looks like none that is taken. Otherwise it adds the
// lowest number that makes it differ, as in "Ann (2)", and shortens the name to make room.
func Unique(name string, taken []Key) string {
	if !slices.ContainsFunc(taken, KeyOf(name).Alike) {
		return name
	}
	// Every player in a match may have the same name, so each number costs two look-ups, and not a pass over all that
	// are taken.
	shapes := make(map[string]bool, len(taken))
	cases := make(map[string]bool, len(taken))
	for _, key := range taken {
		shapes[key.byShape] = true
		cases[key.byCase] = true
	}
	var stem string
	var stemKey Key
	suffixBytes := 0
	for number := 2; ; number++ {
		suffix := fmt.Sprintf(" (%d)", number)
		if len(suffix) != suffixBytes {
			suffixBytes = len(suffix)
			stem = cmp.Or(shorten(name, MaxCharacters-suffixBytes, MaxBytes-suffixBytes), Default)
			stemKey = KeyOf(stem)
		}
		ending := skeleton(suffix)
		if !shapes[stemKey.byShape+ending] && !cases[stemKey.byCase+ending] {
			return stem + suffix
		}
	}
}
