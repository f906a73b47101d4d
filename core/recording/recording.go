// Package recording has what replays and parity traces share: how a file names the game that it is of, and how a
// program finds that game's code again. It knows no file format.
//
// Its API is not stable: only other parts of Salient should import it.
package recording

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim/decl"
)

// The limits of a recording's sources.
const (
	MaxSources         = 1024
	MaxSourcePathBytes = 512
	// MaxSourceBytes is for all of their text together.
	MaxSourceBytes = 8 << 20
)

// A Source is a file of mechanics that extend a Go game at run time.
type Source struct {
	// Path is relative to the game's folder, with slashes.
	Path string `json:"path"`
	Text string `json:"text"`
}

// SourcesOf returns some scripts as a recording holds them.
func SourcesOf(files []script.File) (sources []Source) {
	for _, f := range files {
		sources = append(sources, Source{f.Path, string(f.Source)})
	}
	return sources
}

// CheckSources names the first source that a recording cannot hold.
func CheckSources(sources []Source) error {
	if len(sources) > MaxSources {
		return fmt.Errorf("it has %d source files; the limit is %d", len(sources), MaxSources)
	}
	bytes := 0
	seen := map[string]bool{}
	for _, s := range sources {
		bytes += len(s.Text)
		switch {
		case len(s.Path) > MaxSourcePathBytes || !fs.ValidPath(s.Path) || strings.ContainsFunc(s.Path, unicode.IsControl):
			return fmt.Errorf("the source file %.80q needs a path within the game's folder, of at most %d bytes", s.Path, MaxSourcePathBytes)
		case seen[s.Path]:
			return fmt.Errorf("the source file %q is there twice", s.Path)
		case bytes > MaxSourceBytes:
			return fmt.Errorf("with %q the source files are over the limit of %d bytes", s.Path, MaxSourceBytes)
		case !utf8.ValidString(s.Text):
			return fmt.Errorf("the source file %q is not UTF-8", s.Path)
		}
		seen[s.Path] = true
	}
	return nil
}

// An Identity says which game a recording is of.
type Identity struct {
	// These are of the whole declaration, with what the Sources add.
	Name    string   `json:"name"`
	Version int      `json:"version,omitempty"`
	Hash    uint64   `json:"hash,string"`
	Sources []Source `json:"sources,omitempty"`
}

// Identify returns the identity of a game that the sources, if any, have been compiled into.
func Identify(d *decl.Game, sources []Source) Identity {
	return Identity{d.Name, d.Version, d.Hash(), sources}
}

func (id Identity) String() string {
	return fmt.Sprintf("%.64q (version %d, hash %016x)", id.Name, id.Version, id.Hash)
}

// declaredAs reports whether a declaration is the recorded one in all but its version.
func (id Identity) declaredAs(d decl.Game) bool {
	d.Version = id.Version
	return d.Hash() == id.Hash
}

// A Build is the game code that a program has.
type Build struct {
	// Games are those that are written in Go. nil among them is the built-in one.
	Games []*game.Game
	// Compile returns a Go game extended by sources, which are untrusted.
	Compile func(base *game.Game, sources []Source) (*game.Game, error)
}

// BuildOf returns the build of a program that has these games.
func BuildOf(games ...*game.Game) Build { return Build{Games: games, Compile: compileScripts} }

func compileScripts(base *game.Game, sources []Source) (*game.Game, error) {
	var files []script.File
	for _, s := range sources {
		files = append(files, script.File{Path: s.Path, Source: []byte(s.Text)})
	}
	compiled, err := scripted.Compile(base, files)
	if err != nil {
		return nil, err
	}
	return compiled.Game, nil
}

// Extend returns a Go game with the mechanics of some sources, which may be none.
func (b Build) Extend(base *game.Game, sources []Source) (*game.Game, error) {
	if err := errors.Join(base.Err(), CheckSources(sources)); err != nil || len(sources) == 0 {
		return base, err
	}
	extended, err := b.Compile(base, sources)
	if err != nil {
		return nil, err
	}
	return extended, extended.Err()
}

// Find returns the game that has a recording's declaration. It may be of another version, which the caller must judge.
func (b Build) Find(id Identity) (*game.Game, error) {
	var have []string
	for _, base := range b.Games {
		g, err := b.Extend(base, id.Sources)
		switch {
		case err != nil:
			have = append(have, fmt.Sprintf("%q, but: %v", base.Name(), err))
		case id.declaredAs(*g.Declaration()):
			return g, nil
		default:
			have = append(have, Identify(g.Declaration(), nil).String())
		}
	}
	return nil, fmt.Errorf("it is of the game %v, and this build has %s", id, strings.Join(have, " and "))
}
