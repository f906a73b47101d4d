// Package names decides what a player may be called, and which names a reader could mistake for
// each other. The client, the server and the lobby all ask it, so they agree.
//
// Its API is not stable: only other parts of Salient should import it.
package names

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"
)

const (
	// MaxCharacters limits a name in user-perceived characters: a letter with its accents is one, and so is an emoji.
	MaxCharacters = 32
	// MaxBytes leaves six bytes for each character, which an Indic letter with its vowel sign takes.
	MaxBytes = 192
	// Default stands in for a name of which nothing can be shown.
	Default = "Player"

	// maxTypedBytes bounds the work of normalizing, which may shorten a name.
	maxTypedBytes = 4 * MaxBytes
)

// Normalize returns a name as it is shown and stored, or says why no player can have it. The result is
// in Unicode's form NFC, has nothing invisible, and has single spaces, between words only.
//
// The Nickname profile of PRECIS would refuse names that people have, such as 迈克尔·乔丹, ㅋㅋ and
// most with an emoji.
func Normalize(name string) (string, error) {
	if len(name) > maxTypedBytes {
		return "", tooManyBytes(name)
	}
	if !utf8.ValidString(name) || strings.ContainsFunc(name, IsDisruptive) {
		return "", fmt.Errorf("the player name %+.32q has a character that cannot be shown", name)
	}
	name = tidy(name)
	characters := uniseg.GraphemeClusterCount(name)
	switch {
	case name == "":
		return "", errors.New("the player name is empty, or has nothing that can be seen")
	case characters > MaxCharacters:
		return "", fmt.Errorf("the player name is %d characters long; the limit is %d", characters, MaxCharacters)
	case len(name) > MaxBytes:
		return "", tooManyBytes(name)
	}
	return name, nil
}

func tooManyBytes(name string) error {
	return fmt.Errorf("the player name is %d bytes long; the limit is %d characters in %d bytes", len(name), MaxCharacters, MaxBytes)
}

// Repair is Normalize for a name that cannot be refused, such as a stored one. It drops what Normalize
// would object to, and returns Default if that leaves nothing.
func Repair(name string) string {
	name = strings.ToValidUTF8(name[:min(len(name), maxTypedBytes)], "")
	return cmp.Or(shorten(tidy(name), MaxCharacters, MaxBytes), Default)
}

// shorten truncates a name from tidy at a character boundary.
func shorten(name string, maxCharacters, maxBytes int) string {
	end := 0
	characters := uniseg.NewGraphemes(name)
	for count := 0; count < maxCharacters && characters.Next(); count++ {
		_, next := characters.Positions()
		if next > maxBytes {
			break
		}
		end = next
	}
	return tidy(name[:end])
}

// tidy is the rewriting that Normalize does, with none of its checks.
func tidy(name string) string {
	var words []string
	for _, word := range strings.FieldsFunc(name, isSpace) {
		// Dropping a character may let its neighbours compose, and composing may split a mark in two.
		for before := ""; word != before; {
			before = word
			word = norm.NFC.String(dropInvisible(word))
		}
		if word != "" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}
