package server

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/gamefolder"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/recording"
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
	// request has the settings in force.
	request atomic.Pointer[settings.Request]
	hooks   []reloadHook
}

// programSource is the source of Start. What the Config sets takes the place of what the game's folder does.
func programSource(config Config) *source {
	defaults := config.settings()
	hasRotation := config.Rotation != nil || config.RotationMatches != nil
	for key, isSet := range map[string]bool{
		"name": config.Name != "", "mode": config.Mode.Name != "", "map": config.Map != "" || hasRotation,
		"rotation": hasRotation, "map_teams": config.MapTeams != nil, "max_players": config.MaxPlayers != 0,
		"fill_bots": config.FillBots != 0, "match": config.ModeSettings != nil, "rules": config.Rules != nil,
		"bot_skill": config.BotSkill != "", "library": config.Library != nil,
	} {
		if isSet {
			defaults.Fix(key)
		}
	}
	findLibrary := func() ([]string, error) { return settings.FindLibrary(defaults, nil, nil) }
	return &source{config: config, defaults: defaults, load: settings.Given, library: findLibrary, scripts: newScriptHost(defaults.GameFolder)}
}

// commandSource is the source of Run, for which the Config has only defaults.
func commandSource(config Config, args, environ []string, help io.Writer) *source {
	defaults := config.settings()
	defaults.GameFolder = settings.FindGame(defaults.GameFolder, args, environ)
	load := func(defaults settings.Settings, kinds []mode.Kind) (*settings.Request, error) {
		return settings.Load(defaults, kinds, args, environ, help)
	}
	findLibrary := func() ([]string, error) { return settings.FindLibrary(defaults, args, environ) }
	return &source{config: config, defaults: defaults, load: load, library: findLibrary, scripts: newScriptHost(defaults.GameFolder)}
}

// A code is the game and the modes that a server can play: the Config's, and those of the game's folder.
type code struct {
	game *game.Game
	// scripts is nil if there is no folder, and nothing of the library.
	scripts *scripted.Game
	// kinds has the default mode first.
	kinds []mode.Kind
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

// settings returns those in force, which no one may change. Any goroutine may call it.
func (s *source) settings() *settings.Settings { return &s.request.Load().Settings }

// watchedFiles returns the files of settings and rules that a reload reads.
func (s *source) watchedFiles() []string { return s.request.Load().WatchedFiles() }

// use puts a request's settings in force.
func (s *source) use(r *settings.Request) { s.request.Store(r) }
