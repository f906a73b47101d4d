package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/gamefolder"
)

const (
	gameKey    = "game"
	libraryKey = "library"
)

// folderKeys are what a game's folder may set, beside the tables of the match and the modes. The rest is the host's,
// so that a game from a stranger opens no port, and offers no file.
var folderKeys = []string{"name", "mode", "map", "rotation", "map_teams", "library", "max_players", "fill_bots", "bot_skill"}

// FindGame returns the game's folder that Load will find in the flags, the environment or the settings file, or else
// byDefault. The folder's modes have settings of their own, so it must be known first. Load reports every fault.
func FindGame(byDefault string, args, environ []string) string {
	inFile := ""
	if path := cmp.Or(findFlag(args, "--config"), getenv(environ, configVariable)); path != "" {
		inFile = gameInFile(path)
	}
	return cmp.Or(findFlag(args, "--"+gameKey), getenv(environ, envPrefix+strings.ToUpper(gameKey)), inFile, byDefault)
}

// FindLibrary returns the library's scripts that Load or Given will find in the flags, the environment, the settings
// file or the game's folder, or else in the defaults. As with FindGame, a mode among them has settings of its own. The
// error is for a name that the library lacks, and says where it was given.
func FindLibrary(defaults Settings, args, environ []string) ([]string, error) {
	s := Settings{Library: defaults.Library, fixed: defaults.fixed, origins: map[string]origin{}}
	if defaults.GameFolder != "" {
		s.applyOnly(libraryKey, filepath.Join(defaults.GameFolder, gamefolder.SettingsFile), byFolder)
	}
	s.applyOnly(libraryKey, cmp.Or(findFlag(args, "--config"), getenv(environ, configVariable)), byFile)
	names := s.Library
	place := s.origins[libraryKey].place
	variable := envPrefix + strings.ToUpper(libraryKey)
	if flags := findFlags(args, "--"+libraryKey); flags != nil {
		names, place = splitNames(strings.Join(flags, ",")), "--"+libraryKey
	} else if text := getenv(environ, variable); text != "" {
		names, place = splitNames(text), variable
	}
	err := library.CheckNames(names)
	if err != nil && place != "" {
		err = fmt.Errorf("%s: %w", place, err)
	}
	return names, err
}

func splitNames(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}

// findFlag returns the last value of a flag.
func findFlag(args []string, name string) string {
	if values := findFlags(args, name); values != nil {
		return values[len(values)-1]
	}
	return ""
}

func findFlags(args []string, name string) (values []string) {
	for i, arg := range args {
		if text, ok := strings.CutPrefix(arg, name+"="); ok {
			values = append(values, text)
		} else if arg == name && i+1 < len(args) {
			values = append(values, args[i+1])
		}
	}
	return values
}

func gameInFile(path string) string {
	s := Settings{origins: map[string]origin{}}
	if !s.applyOnly(gameKey, path, byFile) {
		return ""
	}
	return s.GameFolder
}

// applyOnly takes one key from a file, and reports whether that had no fault.
func (s *Settings) applyOnly(key, path string, as layer) bool {
	root, err := parseFile(path)
	if err != nil {
		return false
	}
	root.Children = slices.DeleteFunc(root.Children, func(n *textfile.Node) bool { return n.Key != key })
	return s.applyTable(root, as) == nil
}

// Fix keeps the game's folder from setting some keys, or the keys of some tables, as the program has set them.
func (s *Settings) Fix(keys ...string) { s.fixed = append(s.fixed, keys...) }

func (s *Settings) isFixed(key string) bool {
	table, _, _ := strings.Cut(key, ".")
	return slices.Contains(s.fixed, table)
}

// applyFolder takes the rules and the settings that the game's folder has.
func (s *Settings) applyFolder() error {
	if s.GameFolder == "" {
		return nil
	}
	paths, err := gamefolder.Maps(s.GameFolder)
	if err != nil {
		return fmt.Errorf("the game's maps: %w", err)
	}
	s.folderMaps = slices.Sorted(maps.Keys(paths))
	if err := gamefolder.CheckNames(s.GameFolder); err != nil {
		return fmt.Errorf("the game's folder: %w", err)
	}
	if path := filepath.Join(s.GameFolder, gamefolder.RulesFile); exists(path) && !s.isFixed("rules") {
		s.Rules = path
	}
	if path := filepath.Join(s.GameFolder, gamefolder.SettingsFile); exists(path) {
		return s.applyFile(path, byFolder)
	}
	return nil
}

// exists is true for a file that cannot be read too, so that reading it reports why.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// chooseMaps settles the first map and the rotation, once every layer has been applied.
func (s *Settings) chooseMaps() {
	switch first, rotation := s.origins["map"].layer, s.origins["rotation"].layer; {
	case len(s.Rotation) > 0 && rotation > first && !s.isFixed("map"):
		// The rotation names the first map, unless map is set in the same layer or a later one.
		s.Map = s.Rotation[0]
		s.origins["map"] = s.origins["rotation"]
	case len(s.folderMaps) > 0 && first == byDefault && rotation == byDefault && !s.isFixed("map"):
		s.Rotation = s.folderMaps
		s.Map = s.Rotation[0]
	}
}

// WatchedFiles returns the files of settings and rules that a reload reads, or would if they existed.
func (r *Request) WatchedFiles() []string {
	files := []string{r.Rules, r.configFile}
	for _, entry := range r.entries {
		files = append(files, entry.Settings.Rules)
	}
	if r.GameFolder != "" {
		files = append(files, filepath.Join(r.GameFolder, gamefolder.RulesFile), filepath.Join(r.GameFolder, gamefolder.SettingsFile))
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(path string) bool { return path == "" })
}
