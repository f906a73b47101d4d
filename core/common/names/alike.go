package names

import (
	"strings"

	"github.com/mtibben/confusables"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// A Key is what a name looks like. Making one takes microseconds, and comparing two does not, so keep it beside its
// name.
//
// Likeness is not transitive: "Ian" is like "ian" and like "lan", which are not like each other. So a Key has two
// forms, and is compared with Alike and not with ==.
type Key struct {
	// byShape replaces each letter by its look-alike first, and byCase ignores case first.
	byShape, byCase string
}

// KeyOf takes any text, normalized or not.
func KeyOf(name string) Key {
	name = tidy(strings.Map(func(r rune) rune {
		if isInvisible(r) {
			return -1
		}
		return r
	}, name))
	return Key{byShape: skeleton(confusables.Skeleton(name)), byCase: skeleton(name)}
}

// Alike reports whether two names differ only in case, width, spacing, invisible characters, or
// letters that Unicode lists as confusable (UTS #39).
func (k Key) Alike(other Key) bool { return k.byShape == other.byShape || k.byCase == other.byCase }

// Alike is Key.Alike for two names.
func Alike(a, b string) bool { return KeyOf(a).Alike(KeyOf(b)) }

// skeleton folds case twice, as a look-alike may be a capital: the digit 0 maps to the letter O.
func skeleton(name string) string {
	for range 2 {
		name = confusables.Skeleton(cases.Fold().String(norm.NFKC.String(name)))
	}
	return dropHiddenMarks(name)
}

// dropHiddenMarks removes the accents that an identical mark hides: a repeated accent, and a dot over an i or a j.
func dropHiddenMarks(decomposed string) string {
	var before rune
	return strings.Map(func(r rune) rune {
		const dotAbove = '\u0307'
		if isMark(r) && r == before || r == dotAbove && (before == 'i' || before == 'j') {
			return -1
		}
		before = r
		return r
	}, decomposed)
}
