package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/gamefolder"
	"github.com/salient-net/salient/core/maps"
)

const (
	fileVersion  = 1
	maxFileBytes = 256 << 10
)

func parseFile(path string) (*textfile.Node, error) {
	return readParsed(path, maxFileBytes, func(name string, file []byte) (*textfile.Node, error) {
		return textfile.ParseTOML(name, file, maxFileBytes)
	})
}

func (s *Settings) applyFile(path string, as layer) error {
	root, err := parseFile(path)
	if _, opening := errors.AsType[*fs.PathError](err); opening {
		return fmt.Errorf("the settings file: %w", err)
	} else if err != nil {
		return err
	}
	if _, err := root.Version(fileVersion); err != nil {
		return err
	}
	return s.applyTable(root.Without("version"), as)
}

func (s *Settings) applyTable(table *textfile.Node, as layer) (err error) {
	fields := s.fields()
	originOf := func(n *textfile.Node) origin { return origin{as, fmt.Sprintf("%s:%d", n.File, n.Line)} }
	for _, n := range table.Children {
		i := slices.IndexFunc(fields, func(f textfile.Field) bool { return f.Key == n.Key || f.Tag.Get("also") == n.Key && n.Key != "" })
		hasKeys := slices.ContainsFunc(fields, func(f textfile.Field) bool { return strings.HasPrefix(f.Key, n.Key+".") })
		switch {
		case hasKeys && n.Kind == textfile.Table:
			err = s.applyTable(n, as)
		case hasKeys:
			err = n.Errorf("must be a table, as [%s]", n.Key)
		case n.Key == gameKey && n.Kind == textfile.Table:
			err = n.Errorf("is a table of the rules; move the mechanics' values to %s", gamefolder.RulesFile)
		case i < 0:
			err = n.Errorf("is not a setting; %s", suggestKey(n, fields))
		case as == byFolder && !s.isOfMatch(fields[i].Key) && !slices.Contains(folderKeys, fields[i].Key):
			err = n.Errorf("is for the host to set, with a flag or --config; a game's folder sets only %s, [match] and its modes", strings.Join(folderKeys, ", "))
		case as == byEntry && !s.isOfMatch(fields[i].Key) && !slices.Contains(entryKeys, fields[i].Key):
			err = n.Errorf("is for the whole server, so put it above the first [[rotation]]; an entry sets only map, name, %s, [match] and the modes", strings.Join(entryKeys, ", "))
		case as == byFolder && s.isFixed(fields[i].Key):
		case s.origins[fields[i].Key].layer == as:
			err = n.Errorf("is set twice, as %s and as %s: keep the first of those", fields[i].Key, fields[i].Tag.Get("also"))
		default:
			for _, entry := range n.Children {
				s.origins[fields[i].Key+"."+entry.Name] = originOf(entry)
			}
			err = s.set(fields[i], n, originOf(n))
			if err == nil && is(fields[i], "path") {
				err = n.Locate(s.resolvePaths(fields[i], filepath.Dir(n.File)))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isOfMatch reports whether a key is in the table of the match or of a mode.
func (s *Settings) isOfMatch(key string) bool {
	table, _, _ := strings.Cut(key, ".")
	isMode := func(t modeTable) bool { return t.values.IsValid() && t.kind.Name == table }
	return table == "match" || slices.ContainsFunc(s.modes, isMode)
}

// suggestKey names the setting that an unknown key most likely meant.
func suggestKey(n *textfile.Node, fields []textfile.Field) string {
	distance := func(f textfile.Field) int { return editDistance(strings.ToLower(n.Name), f.Name) }
	best := slices.MinFunc(fields, func(a, b textfile.Field) int { return distance(a) - distance(b) })
	switch {
	case distance(best) > 2:
		return "--check prints them all"
	case n.Key != n.Name && best.Key == best.Name:
		return fmt.Sprintf("did you mean %s, above the first [table]?", best.Key)
	}
	return fmt.Sprintf("did you mean %s?", best.Key)
}

var windowsRoot = regexp.MustCompile(`^([A-Za-z]:[\\/]|\\)`)

// resolvePaths makes a setting's relative paths start from the file's folder. It takes \ between folders
// on every system, so that a file from Windows means the same elsewhere.
func (s *Settings) resolvePaths(f textfile.Field, folder string) error {
	if f.Kind() == reflect.Slice {
		for _, entry := range f.Children() {
			if err := s.resolvePaths(entry, folder); err != nil {
				return err
			}
		}
		return nil
	}
	path := f.String()
	if is(f, "named") {
		path = path[strings.Index(path, "=")+1:]
	}
	name := strings.TrimSuffix(f.String(), path)
	switch {
	case path == "" || filepath.IsAbs(path) || is(f, "map") && slices.Contains(slices.Concat(maps.Names(), s.folderMaps), path):
		return nil
	case windowsRoot.MatchString(path):
		return textfile.Errorf(f.Key, "has the Windows path '%.80s', which names no place on this machine: give one that does, or one relative to this file", path)
	}
	path = strings.ReplaceAll(path, `\`, "/")
	if folder != "." {
		trailingSlash := path[len(strings.TrimSuffix(path, "/")):]
		path = filepath.Join(folder, path) + trailingSlash
	}
	f.SetString(name + path)
	return nil
}
