package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/salient-net/salient/server/internal/ops/statefile"
)

const (
	fileVersion  = 1
	maxFileBytes = 256 << 10
)

func (s *Settings) applyFile(path string) error {
	d, err := statefile.ReadTOML(path, maxFileBytes)
	if _, opening := errors.AsType[*fs.PathError](err); opening {
		return fmt.Errorf("the settings file: %w", err)
	} else if err != nil {
		return err
	}
	if _, err := d.Version(fileVersion); err != nil {
		return err
	}
	fields := s.fields()
	for _, m := range d.Keys {
		key := strings.Join(m.Path, ".")
		from := origin{byFile, fmt.Sprintf("%s:%d", path, m.Line)}
		value := lookUp(d.Tree, m.Path)
		i := slices.IndexFunc(fields, func(f field) bool { return f.key == key })
		owner := slices.IndexFunc(fields, func(f field) bool {
			return f.value.Kind() == reflect.Map && f.key == strings.Join(m.Path[:len(m.Path)-1], ".")
		})
		_, isTable := value.(map[string]any)
		switch {
		case i >= 0:
			if err = fields[i].set(value); err == nil {
				err = fields[i].anchor(filepath.Dir(path))
			}
			if err := s.note(key, from, err); err != nil {
				return err
			}
		case owner >= 0:
			if err := s.note(key, from, fields[owner].setCount(m.Path[len(m.Path)-1], value)); err != nil {
				return err
			}
			s.origins[fields[owner].key] = from
		case key != "match":
			return fmt.Errorf("%s: %.64s is not a setting%s", from.place, key, suggest(key, fields))
		case !isTable:
			return fmt.Errorf("%s must be a table, as [match]", from.subject(key))
		}
	}
	return nil
}

func lookUp(value any, path []string) any {
	for _, key := range path {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}
