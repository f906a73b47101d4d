// Package scripted makes a game of a folder of GDScript. It holds the one declaration of what scripts can use, from
// which the addon's base classes are generated too, and it binds each mechanic to the seam of package game: its
// variables become fields, its signals events, its exports rules, and its functions hooks. Modes are compiled here and
// run by the server. docs/reference/mechanics.md is the reference.
//
// A script's failure stops that one call, the same on both sides. It is never a sim.Fault.
//
// Its API is not stable: only other parts of Salient should import it.
package scripted

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim/decl"
)

// LibraryFolder is where a Godot project has the library's scripts, and so where a game's files have those that it
// uses.
const LibraryFolder = "addons/salient/library"

// The limits on a game's scripts.
const (
	// MaxMechanics is also the number of bits of the field that says which are paused for a player.
	MaxMechanics = 32
	MaxModes     = 32
	// maxCompiledBytes limits the source of all of them, where a helper counts once for each that uses it.
	maxCompiledBytes = 8 << 20
	// failedBytes is what a script with errors counts as, since how much it uses is not known.
	failedBytes = maxCompiledBytes / MaxMechanics
)

// A Script is a mechanic or a mode.
type Script struct {
	// Name is that of its file, without .gd.
	Name, Path string
	*script.Script
}

// A Game is a game with the scripts of a folder. Any number of goroutines may use it.
type Game struct {
	// Game is the game that was extended, with the mechanics. If there are none, it is that game itself.
	Game *game.Game
	// Mechanics are in the order in which they run, and Modes in that of their paths.
	Mechanics, Modes []Script
	// ClientFiles are the mechanics and the scripts that they use, which compile to the same Game. No mode is among
	// them.
	ClientFiles []script.File
	// Files are those and the modes, with the scripts that they use. Both lists are sorted.
	Files []script.File

	mechanics []*mechanic
	// references has what each constant name in a script stands for.
	references []reference
	// pausedWord and loadWord are where a player keeps what bounds their calls on workers, and placedWord is where the
	// match keeps whether the triggers have their entities.
	pausedWord, loadWord, placedWord int
	// creditWord is where a player keeps who has been promised their kill, and with which weapon. It is zero in a game
	// that cannot promise one.
	creditWord int
	runtime    game.Value[runtime]
}

// A compilation is a Game that is being made.
type compilation struct {
	*Game
	project *script.Project
	sources map[string][]byte
	// compiledBytes counts toward maxCompiledBytes.
	compiledBytes int
	errors        script.Errors
}

// Compile extends a game with the mechanics among some files, and compiles the modes. A file is one of those if it
// extends one of their base classes and is not @abstract. The others count only if such a script uses them. nil is the
// built-in game. An error is script.Errors, unless the game that is extended has one of its own.
func Compile(base *game.Game, files []script.File) (*Game, error) {
	if err := base.Err(); err != nil {
		return nil, err
	}
	project := script.NewProject(API(), files)
	c := &compilation{Game: &Game{Game: base}, project: project, sources: map[string][]byte{}}
	for _, file := range files {
		c.sources[path.Clean(strings.TrimPrefix(file.Path, "res://"))] = file.Source
	}
	headers := project.Headers()
	for i, header := range Played(headers) {
		if c.errors != nil && c.compiledBytes > maxCompiledBytes {
			c.reportTop(header.Path, "the scripts from this one on are not checked yet; mend the other errors first")
			break
		}
		if i == MaxMechanics+MaxModes || c.compiledBytes > maxCompiledBytes {
			c.reportTop(header.Path, "a game can have %d mechanics and %d modes, with %d MiB of source as they use it",
				MaxMechanics, MaxModes, maxCompiledBytes>>20)
			break
		}
		c.add(header)
	}
	c.declareMechanics()
	for _, s := range c.Modes {
		_, err := DescribeMode(s)
		c.report(err)
	}
	// A name may be unknown only because the script that declares it has an error.
	if c.errors == nil {
		c.resolveReferences()
	}
	c.listFiles(headers)
	if c.errors != nil {
		c.errors.Sort()
		return nil, c.errors
	}
	return c.Game, nil
}

// CheckFile returns the errors of one of some files. It checks a helper as a mode would use it. A mechanic or a mode
// that compiles is then checked with the game's others, and gets their errors if it has none of its own.
func CheckFile(base *game.Game, files []script.File, name string) error {
	s, err := script.Compile(script.Options{API: API(), Files: files, Main: name, Lookup: LookUpNothing})
	if err != nil || s.Base() == "" {
		return err
	}
	_, err = Compile(base, files)
	all, _ := errors.AsType[script.Errors](err)
	if own := slices.DeleteFunc(slices.Clone(all), func(e *script.Error) bool { return !slices.Contains(s.Files(), e.File) }); len(own) > 0 {
		return own
	}
	return err
}

// Played returns the headers of the mechanics and modes among some. One of the library's is left out if the game has
// its own of that name, and is then at most the base of that.
func Played(headers []script.Header) []script.Header {
	played := slices.DeleteFunc(slices.Clone(headers), isOther)
	type identity struct {
		file   string
		isMode bool
	}
	own := map[identity]bool{}
	for _, h := range played {
		if !InLibrary(h.Path) {
			own[identity{path.Base(h.Path), h.Base == modeBase}] = true
		}
	}
	return slices.DeleteFunc(played, func(h script.Header) bool {
		return InLibrary(h.Path) && own[identity{path.Base(h.Path), h.Base == modeBase}]
	})
}

// InLibrary reports whether a script's path, with or without res://, is one of the addon's library.
func InLibrary(name string) bool {
	return path.Dir(strings.TrimPrefix(name, "res://")) == LibraryFolder
}

// NeedsOfLibrary returns the names in a script's constant LIBRARY. An error is script.Errors.
func NeedsOfLibrary(s *script.Script) ([]string, error) {
	d := declarer{&compilation{}, &mechanic{Script: Script{Script: s}}}
	names := d.names("LIBRARY", "", nil)
	if d.errors != nil {
		return nil, d.errors
	}
	return names, nil
}

// isOther reports whether a file is neither a mechanic nor a mode, nor meant as one.
func isOther(h script.Header) bool {
	rest, ours := strings.CutPrefix(h.Extends, "Salient")
	misspelt := ours && script.Suggest(rest, []string{"Mechanic", "EntityMechanic", "TriggerMechanic", "MatchMechanic", "Mode"}) != ""
	return h.Abstract || h.Base == "" && !misspelt
}

func (c *compilation) reportTop(file, format string, values ...any) {
	c.errors.Add(&script.Error{Position: script.Position{File: file, Line: 1, Column: 1}, Message: fmt.Sprintf(format, values...)})
}

// report keeps the errors of the compiler, and returns whether there were any.
func (c *compilation) report(err error) bool {
	list, _ := errors.AsType[script.Errors](err)
	for _, e := range list {
		c.errors.Add(e)
	}
	return err != nil
}

// add compiles a mechanic or a mode.
func (c *compilation) add(header script.Header) {
	compiled, err := script.Compile(script.Options{Project: c.project, Main: header.Path, Lookup: c.deferLookup(header.Path)})
	if c.report(err) {
		c.compiledBytes += failedBytes
		return
	}
	for _, used := range compiled.Files() {
		c.compiledBytes += len(c.sources[used])
	}
	s := Script{Name: strings.TrimSuffix(path.Base(header.Path), ".gd"), Path: header.Path, Script: compiled}
	list, limit := &c.Mechanics, MaxMechanics
	if s.Dialect() == script.Mode {
		list, limit = &c.Modes, MaxModes
	}
	other := slices.IndexFunc(*list, func(other Script) bool { return other.Name == s.Name })
	switch err := decl.CheckName("the "+s.Dialect().String(), s.Name); {
	case s.Base() == "":
	case s.Base() == mechanicBase:
		c.reportTop(s.Path, "%s has no hooks; extend %s, or another of its subclasses", mechanicBase, playerMechanic)
	case s.Dialect() == script.Mechanic && s.Name == ownGroup:
		c.reportTop(s.Path, "a mechanic cannot be named %s; rename the file", ownGroup)
	case err != nil:
		c.reportTop(s.Path, "%v; rename the file, such as to %s", err, fileNameFor(s.Name))
	case other >= 0:
		c.reportTop(s.Path, "a %s is named after its file, and %s has the same name; rename one", s.Dialect(), (*list)[other].Path)
	case len(*list) == limit:
		c.reportTop(s.Path, "a game can have %d %ss at most; merge some", limit, s.Dialect())
	default:
		*list = append(*list, s)
		c.checkSpelling(s)
		(&declarer{c, &mechanic{Script: s}}).names("OPTIONAL", "", nil) // for its errors
	}
}

func (c *compilation) declareMechanics() {
	if len(c.Mechanics) == 0 {
		return
	}
	for _, s := range c.Mechanics {
		m := &mechanic{Script: s}
		m.order = (&declarer{c, m}).integer("ORDER", 0, -1000, 1000)
		c.mechanics = append(c.mechanics, m)
	}
	slices.SortFunc(c.mechanics, func(a, b *mechanic) int { return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.Name, b.Name)) })
	c.Game.Game = c.Game.Game.Extend(c.Game.Game.Name())
	c.declareOwnFields()
	for i, m := range c.mechanics {
		c.Mechanics[i], m.index = m.Script, i
		// The game keeps its first error, so after one there is no telling whose the next is.
		if c.Game.Game.Err() == nil {
			(&declarer{c, m}).declare()
		}
	}
	c.runtime = game.PerWorld(c.Game.Game, c.newRuntime)
	c.bindHooks()
}

func (c *compilation) listFiles(headers []script.Header) {
	// What a script with errors uses is not known.
	compiled := c.errors == nil
	// forClients has each file that is used.
	forClients := map[string]bool{}
	for _, s := range slices.Concat(c.Modes, c.Mechanics) {
		for _, used := range s.Files() {
			forClients[used] = s.Dialect() == script.Mechanic
		}
	}
	for _, h := range headers {
		sent, used := forClients[h.Path]
		if used {
			c.Files = append(c.Files, script.File{Path: h.Path, Source: c.sources[h.Path]})
		} else if compiled {
			c.checkUnused(h)
		}
		if !sent {
			continue
		}
		if h.Base == modeBase {
			c.reportTop(h.Path, "a mechanic uses this mode, whose source would then be sent to every client; move what they share to a helper script")
		}
		c.ClientFiles = append(c.ClientFiles, script.File{Path: h.Path, Source: c.sources[h.Path]})
	}
}
