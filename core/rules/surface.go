package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/common/textfile"
)

// Surface is what something is made of, for bullets and for effects.
type Surface struct {
	Named
	Words      []string `toml:"words" count:"0,32"`
	Resistance float32  `toml:"resistance" range:"0.01,1000"`
	SheetM     float32  `toml:"sheet_m" range:"0,4"`
}

var (
	// nameWord matches a word or a number of a name such as "OldWood_02" or "WOOD".
	nameWord  = regexp.MustCompile(`\p{Lu}\p{Ll}+|[\p{Ll}\p{Lo}]+|\p{Lu}+|\d+`)
	validWord = regexp.MustCompile(`^[\p{Ll}\p{Lo}]{1,32}$`)
)

// SurfaceNamed returns the index of the surface that the name of a material or of a thing means. A surface's own name
// counts before any surface's words, so that a "MetalDoor" is metal, and a name of several words before one of a single
// word, so that "OldWetStone" is wet_stone. Otherwise it is the first surface.
func (r *Rules) SurfaceNamed(name string) int {
	if at := Index(r.Surfaces, strings.ToLower(name)); at >= 0 {
		return at
	}
	words := wordsOf(name)
	for i, s := range slices.Backward(r.Surfaces) {
		if phrase := wordsOf(s.Name); len(phrase) > 1 && hasPhrase(words, phrase) {
			return i
		}
	}
	for _, isMeant := range []func(*Surface, string) bool{(*Surface).isCalled, (*Surface).hasWord} {
		for _, word := range words {
			// A later surface wins, so that a file's own can take a word from those built in.
			for i := range slices.Backward(r.Surfaces) {
				if isMeant(&r.Surfaces[i], word) || isMeant(&r.Surfaces[i], strings.TrimSuffix(word, "s")) {
					return i
				}
			}
		}
	}
	return 0
}

// wordsOf splits a name into words in lower case.
func wordsOf(name string) []string {
	words := nameWord.FindAllString(name, -1)
	for i := range words {
		words[i] = strings.ToLower(words[i])
	}
	return words
}

// hasPhrase reports whether some words occur in a row, the last perhaps with a plural's s.
func hasPhrase(words, phrase []string) bool {
	text := " " + strings.Join(words, " ") + " "
	wanted := " " + strings.Join(phrase, " ")
	return strings.Contains(text, wanted+" ") || strings.Contains(text, wanted+"s ")
}

func (s *Surface) isCalled(word string) bool { return s.Name == word }

func (s *Surface) hasWord(word string) bool { return slices.Contains(s.Words, word) }

func (r *Rules) checkSurfaces() error {
	for _, s := range r.Surfaces {
		for i, word := range s.Words {
			if !validWord.MatchString(word) {
				return textfile.Errorf(fmt.Sprintf("surfaces.%s.words[%d]", s.Name, i), "is %.40q, and must be one word of 1 to 32 letters, in lower case", word)
			}
		}
	}
	return nil
}
