package server

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/gamefolder"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/server/internal/match/scriptmode"
	"github.com/salient-net/salient/server/internal/ops/settings"
	"github.com/salient-net/salient/server/mode"
)

// A source is where a server's settings, scripts and rules come from. A start reads it, and so does each reload.
type source struct {
	config Config
	// defaults have the game's folder, if there is one.
	defaults settings.Settings
	// load applies whatever overrides the defaults.
	load func(defaults settings.Settings, kinds []mode.Kind) (*settings.Request, error)
	// library finds the names of that setting, which must be known before load.
	library func() ([]string, error)
	scripts *scriptHost
}

// programSource is the source of Start. What the Config sets takes the place of what the game's folder does.
func programSource(config Config) *source {
	defaults := config.settings()
	for key, isSet := range map[string]bool{
		"name": config.Name != "", "mode": config.Mode.Name != "", "map": config.Map != "" || config.Rotation != nil,
		"rotation": config.Rotation != nil, "map_teams": config.MapTeams != nil, "max_players": config.MaxPlayers != 0,
		"fill_bots": config.FillBots != 0, "match": config.ModeSettings != nil, "rules": config.Rules != nil,
		"bot_skill": config.BotSkill != "", "library": config.Library != nil,
	} {
		if isSet {
			defaults.Fix(key)
		}
	}
	findLibrary := func() ([]string, error) { return settings.FindLibrary(defaults, nil, nil) }
	return &source{config, defaults, settings.Given, findLibrary, newScriptHost(defaults.GameFolder)}
}

// commandSource is the source of Run, for which the Config has only defaults.
func commandSource(config Config, args, environ []string, help io.Writer) *source {
	defaults := config.settings()
	defaults.GameFolder = settings.FindGame(defaults.GameFolder, args, environ)
	load := func(defaults settings.Settings, kinds []mode.Kind) (*settings.Request, error) {
		return settings.Load(defaults, kinds, args, environ, help)
	}
	findLibrary := func() ([]string, error) { return settings.FindLibrary(defaults, args, environ) }
	return &source{config, defaults, load, findLibrary, newScriptHost(defaults.GameFolder)}
}

// A code is the game and the modes that a server can play: the Config's, and those of the game's folder.
type code struct {
	game *game.Game
	// scripts is nil if there is no folder, and nothing of the library.
	scripts *scripted.Game
	// kinds has the default mode first.
	kinds []mode.Kind
}

// A content is what a match is made of, but for its map. A reload replaces it whole, and nothing changes it.
type content struct {
	code
	rules    rules.Rules
	kind     mode.Kind
	settings mode.Settings
	mapTeams map[string]int
}

// read compiles the scripts, and then loads the settings, which have a table for each of their modes.
func (s *source) read() (*settings.Request, code, error) {
	c, err := s.compile()
	if list, ok := errors.AsType[script.Errors](err); ok {
		for _, e := range list {
			if !scripted.InLibrary(e.File) {
				e.File = filepath.Join(s.defaults.GameFolder, e.File)
			}
		}
	}
	if err != nil {
		return nil, c, err
	}
	r, err := s.load(s.defaults, c.kinds)
	return r, c, err
}

func (s *source) compile() (c code, err error) {
	config := s.config
	c.game = config.Game
	if err := c.game.Err(); err != nil {
		return c, err
	}
	names, err := s.library()
	if err != nil {
		return c, err
	}
	if folder := s.defaults.GameFolder; folder != "" || len(names) > 0 {
		c, err = compileScripts(config.Game, folder, names)
		if err != nil {
			return c, err
		}
		kinds, err := scriptmode.Kinds(c.scripts, s.scripts.modeOptions())
		if err != nil {
			return c, err
		}
		config.addModes(kinds)
	}
	c.kinds, err = config.modes()
	return c, err
}

// compileScripts compiles those of a folder, which may be "", with some of the library.
func compileScripts(base *game.Game, folder string, names []string) (_ code, err error) {
	var files []script.File
	if folder != "" {
		files, err = gamefolder.ReadScripts(folder)
		if err != nil {
			return code{}, fmt.Errorf("the game's folder: %w", err)
		}
	}
	files, err = library.With(files, names...)
	if err != nil {
		return code{}, err
	}
	scripts, err := scripted.Compile(base, files)
	if err != nil {
		return code{}, err
	}
	// Limits that sending or recording would meet later are met now.
	_, _, err = wire.PackScripts(scripts.ClientFiles)
	if err := cmp.Or(err, recording.CheckSources(recording.SourcesOf(scripts.ClientFiles))); err != nil {
		return code{}, fmt.Errorf("the game's folder: %w", err)
	}
	return code{game: scripts.Game, scripts: scripts}, nil
}

// addModes adds the modes of a game's folder, in place of those with the same names. If there is just one, it becomes
// the default.
func (c *Config) addModes(added []mode.Kind) {
	isReplaced := func(kind mode.Kind) bool {
		return slices.ContainsFunc(added, func(other mode.Kind) bool { return other.Name == kind.Name })
	}
	switch {
	case isReplaced(c.Mode):
		c.Mode = mode.Kind{Name: c.Mode.Name}
	case c.Mode.Name != "":
	case len(added) == 1:
		c.Mode.Name = added[0].Name
	default:
		c.Mode.Name = slices.Concat(c.Modes, mode.Builtin())[0].Name
	}
	c.Modes = append(slices.DeleteFunc(slices.Clone(c.Modes), isReplaced), added...)
}

// readContent reads the rules that a request names, which take the place of the Config's.
func (s *source) readContent(r *settings.Request, c code) (*content, error) {
	given := rules.Default()
	if s.config.Rules != nil {
		given = *s.config.Rules
	}
	read, err := r.ReadRules(given)
	if err != nil {
		return nil, err
	}
	read, err = c.game.FillRules(read)
	if err != nil {
		return nil, err
	}
	chosen := slices.IndexFunc(c.kinds, func(kind mode.Kind) bool { return kind.Name == r.Mode })
	return &content{code: c, rules: read, kind: c.kinds[chosen], settings: r.Match, mapTeams: r.MapTeams}, nil
}

// equal reports whether two contents of one source make the same match.
func (c *content) equal(other *content) bool {
	if (c.scripts == nil) != (other.scripts == nil) || c.scripts != nil && !reflect.DeepEqual(c.scripts.Files, other.scripts.Files) {
		return false
	}
	return c.kind.Name == other.kind.Name && bytes.Equal(c.rules.TOML(), other.rules.TOML()) &&
		reflect.DeepEqual(c.settings, other.settings) && maps.Equal(c.mapTeams, other.mapTeams)
}
