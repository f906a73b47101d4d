package studio

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxGameBytes is the longest name that is made for a game.
const maxGameBytes = 32

// names are what a template may use.
type names struct {
	// Title is for people. Game is the game's name in its declaration, and Module is the module's path.
	Title, Game, Module string
	// Examples are the packages of its mechanics.
	Examples []string
}

var (
	asciiWord = regexp.MustCompile(`[a-z0-9]+`)
	// reserved matches the names that mean something else at the end of a module path, or that Go refuses there.
	reserved = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d|v\d+|vendor|internal)$`)
)

// namesFor makes the names from that of the module's folder.
func namesFor(folder string) names {
	title := strings.Join(strings.FieldsFunc(strings.ToValidUTF8(folder, " "), func(r rune) bool { return !unicode.IsGraphic(r) }), " ")
	unaccented := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) || r == '\'' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(title))
	name := strings.Join(asciiWord.FindAllString(unaccented, -1), "_")
	switch {
	case name == "":
		// Two titles in other scripts must still give two names.
		name = fmt.Sprintf("game_%.3x", sha256.Sum256([]byte(unaccented)))
	case unicode.IsDigit(rune(name[0])) || reserved.MatchString(name):
		name = "game_" + name
	}
	name = strings.TrimSuffix(name[:min(len(name), maxGameBytes)], "_")
	return names{Title: title, Game: name, Module: "example.com/" + name}
}

// GodotTitle returns the title as a string of a project.godot.
func (n names) GodotTitle() string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(n.Title) + `"`
}
