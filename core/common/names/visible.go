package names

import (
	"strings"
	"unicode"
)

// maxMarks is how many accents may follow each other. Tibetan needs 5. A taller pile covers the lines around it.
const maxMarks = 5

// IsDisruptive reports whether a character would break or reorder the line that shows it.
func IsDisruptive(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// IsBlank reports whether a text has nothing that can be seen.
func IsBlank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !isSpace(r) && !isInvisible(r) })
}

// isSpace includes three symbols that fonts draw as a gap: the empty Braille cell, the object
// replacement character and the null notehead.
func isSpace(r rune) bool {
	return unicode.IsSpace(r) || r == '\u2800' || r == '\ufffc' || r == '\U0001d159'
}

func isInvisible(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector, unicode.Noncharacter_Code_Point)
}

func isMark(r rune) bool { return unicode.In(r, unicode.Mn, unicode.Me) }

// changesShape reports whether an invisible character changes how its neighbours are drawn, as in
// emoji, Persian and the scripts of India. after is 0 at the end of a word.
func changesShape(before, r, after rune) bool {
	switch {
	case before <= unicode.MaxASCII || unicode.In(before, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Join_Control):
		return false
	case unicode.Is(unicode.Variation_Selector, r):
		return !isInvisible(before)
	default:
		return unicode.Is(unicode.Join_Control, r) && after > unicode.MaxASCII
	}
}

// dropInvisible returns a word without what cannot be seen, and without accents that have no letter or are too many.
func dropInvisible(word string) string {
	var kept []rune
	var before rune
	marks := 0
	runes := []rune(word + "\x00")
	for i, r := range runes[:len(runes)-1] {
		switch {
		case IsDisruptive(r):
			continue
		case isInvisible(r):
			if !changesShape(before, r, runes[i+1]) {
				continue
			}
		case isMark(r):
			marks++
			if before == 0 || marks > maxMarks {
				continue
			}
		default:
			marks = 0
		}
		kept = append(kept, r)
		before = r
	}
	return string(kept)
}
