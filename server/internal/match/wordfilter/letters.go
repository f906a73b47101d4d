package wordfilter

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mtibben/confusables"
	"golang.org/x/text/unicode/norm"
)

// minStretch is how often a letter must repeat before the repeats are ignored. With fewer, "good" would match "god".
const minStretch = 3

// A class says what part a character plays in a word.
type class uint8

const (
	lower class = iota
	upper
	// unspaced is a letter of a script that puts no spaces between words, such as Chinese or Thai.
	unspaced
	digit
	// wordSymbol is an apostrophe, or a symbol that is used as a letter. It is part of a word, and may also end one.
	wordSymbol
	// joiner is punctuation that may be put into a word to hide it, such as a dot or a hyphen.
	joiner
	// gap is a space, or punctuation that separates words as a space does.
	gap
)

// A character is one visible character of a text.
type character struct {
	// readings are the letters that it may stand for. The first is its own, and those that are not used are zero.
	readings [5]rune
	class    class
	// start and end are its place in the text, in bytes.
	start, end int
	// skippable is set if a word may go on past it. stretched is set if it is one of minStretch or more in a row.
	skippable, stretched bool
}

func (c *character) isSeparator() bool { return c.class >= joiner }

// standIns are the letters that digits and symbols are typed for.
var standIns = map[rune]string{
	'0': "o", '1': "il", '3': "e", '4': "a", '5': "s", '7': "t", '8': "b", '9': "g", '@': "a", '$': "s", '!': "i", '|': "il", '+': "t",
}

// split returns a text's characters, without the invisible ones and the accents that combine with nothing.
func split(text string) []character {
	all := make([]character, 0, len(text))
	var segments norm.Iter
	segments.InitString(norm.NFKC, text)
	for !segments.Done() {
		start := segments.Pos()
		normal := string(segments.Next())
		// A character that expands to several gives all but the last without advancing.
		_, size := utf8.DecodeRuneInString(text[start:])
		end := max(segments.Pos(), start+size)
		for _, r := range normal {
			if !unicode.In(r, unicode.Cf, unicode.Inherited, unicode.Other_Default_Ignorable_Code_Point) {
				all = append(all, newCharacter(r, start, end))
			}
		}
	}
	markCapitalIs(all)
	markStretches(all)
	markSpelling(all)
	return all
}

func newCharacter(r rune, start, end int) character {
	c := character{class: classOf(r), start: start, end: end}
	c.skippable = c.class == joiner
	c.add(lookAlike(unicode.ToLower(r)))
	if r >= utf8.RuneSelf {
		bare, _ := utf8.DecodeRuneInString(norm.NFD.String(string(r)))
		if !unicode.Is(unicode.Hangul, r) && c.class != unspaced { // their parts are not letters with accents
			c.add(lookAlike(unicode.ToLower(bare)))
		}
		c.add(lookAlike(bare))
		// Unicode lists what looks like a capital I as looking like a small l.
		if lookAlike(bare) == 'l' && unicode.IsUpper(r) {
			c.add('i')
		}
	}
	for _, letter := range standIns[r] {
		c.add(letter)
	}
	if c.isSeparator() {
		c.add(' ')
	}
	return c
}

func (c *character) add(reading rune) {
	if free := slices.Index(c.readings[:], 0); free >= 0 && !slices.Contains(c.readings[:], reading) {
		c.readings[free] = reading
	}
}

func classOf(r rune) class {
	switch {
	case unicode.IsUpper(r):
		return upper
	case r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return unspaced
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return lower
	case unicode.IsDigit(r):
		return digit
	case strings.ContainsRune("'’@$", r):
		return wordSymbol
	case unicode.IsSpace(r) || strings.ContainsRune(",;:?!、。", r):
		return gap
	}
	return joiner
}

// lookAlike returns the small Latin letter that a letter of another script looks like, or else the letter itself. It
// leaves Latin letters alone, as Unicode has m look like rn, which would make "burn" into "bum".
func lookAlike(r rune) rune {
	if r < utf8.RuneSelf {
		return r
	}
	if like := confusables.Skeleton(string(r)); len(like) == 1 && unicode.IsLetter(rune(like[0])) {
		return unicode.ToLower(rune(like[0]))
	}
	return r
}

// markCapitalIs lets an I stand for an l among small letters, as in "heIIo". Among capitals it is an I.
func markCapitalIs(all []character) {
	afterSmall := false
	for i := range all {
		c := &all[i]
		isI := c.class == upper && c.readings[0] == 'i'
		if isI && afterSmall {
			c.add('l')
		}
		afterSmall = c.class == lower || isI && afterSmall
	}
}

func markStretches(all []character) {
	for start := 0; start < len(all); {
		end := start + 1
		for end < len(all) && all[end].readings[0] == all[start].readings[0] {
			end++
		}
		for i := start; i < end; i++ {
			all[i].stretched = end-start >= minStretch
		}
		start = end
	}
}

// markSpelling lets a word go on past the spaces between single letters, as in "w o r d". Other spaces always end a
// word, or "pen is" and "go ok" would each be one.
func markSpelling(all []character) {
	isSingle := func(i int) bool {
		return (i == 0 || all[i-1].isSeparator()) && (i == len(all)-1 || all[i+1].isSeparator())
	}
	last := -1
	for i := range all {
		if all[i].isSeparator() {
			continue
		}
		if last >= 0 && isSingle(last) && isSingle(i) {
			for between := last + 1; between < i; between++ {
				all[between].skippable = true
			}
		}
		last = i
	}
}

// isBoundary reports whether a word may start or end between the characters at i-1 and i. Names are often written as
// BigName99, so a capital or a digit starts a new word.
func isBoundary(all []character, i int) bool {
	if i == 0 || i == len(all) {
		return true
	}
	before, after := all[i-1].class, all[i].class
	switch {
	case before == upper && after == lower, before == digit && after == digit:
		return false
	case before == upper && after == upper: // the end of XXName's capitals
		return i+1 < len(all) && all[i+1].class == lower
	}
	return before != lower || after != lower
}
