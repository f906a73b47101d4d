package settings

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/server/internal/keep"
)

const (
	// fileVersion is also what a file without one has.
	fileVersion  = 1
	maxFileBytes = 256 << 10
)

// A mention is a key, or a table, where the file names it.
type mention struct {
	path []string
	line int
}

func (s *Settings) applyFile(path string) error {
	text, err := keep.ReadText(path, maxFileBytes)
	if err != nil {
		return fmt.Errorf("the settings file: %w", err)
	}
	var tree map[string]any
	if err := toml.Unmarshal(text, &tree); err != nil {
		return syntaxError(path, text, err)
	}
	mentions, fields := mentionsIn(text), s.fields()
	// A newer file's version explains its unknown keys, wherever it stands.
	if i := slices.IndexFunc(mentions, func(m mention) bool { return m.path[0] == "version" }); i >= 0 {
		if tree["version"] != int64(fileVersion) {
			return fmt.Errorf("%s:%d: version is %s, and this server reads only version = %d", path, mentions[i].line, describe(tree["version"]), fileVersion)
		}
		mentions = slices.Delete(mentions, i, i+1)
	}
	for _, m := range mentions {
		key, from, value := strings.Join(m.path, "."), origin{byFile, fmt.Sprintf("%s:%d", path, m.line)}, lookUp(tree, m.path)
		i := slices.IndexFunc(fields, func(f field) bool { return f.key == key })
		owner := slices.IndexFunc(fields, func(f field) bool {
			return f.value.Kind() == reflect.Map && f.key == strings.Join(m.path[:len(m.path)-1], ".")
		})
		_, isTable := value.(map[string]any)
		switch {
		case i >= 0:
			if err := s.note(key, from, fields[i].set(value)); err != nil {
				return err
			}
			fields[i].anchor(filepath.Dir(path))
		case owner >= 0:
			if err := s.note(key, from, fields[owner].setCount(m.path[len(m.path)-1], value)); err != nil {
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

// mentionsIn takes a text that is known to parse.
func mentionsIn(text []byte) (mentions []mention) {
	var add func(under []string, node *unstable.Node) []string
	line, counted := 1, 0
	add = func(under []string, node *unstable.Node) []string {
		path := slices.Clone(under)
		for parts := node.Key(); parts.Next(); {
			path = append(path, string(parts.Node().Data))
			at := max(int(parts.Node().Raw.Offset), counted)
			line, counted = line+bytes.Count(text[counted:at], []byte("\n")), at
		}
		mentions = append(mentions, mention{path, line})
		if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable {
			for children := node.Value().Children(); children.Next(); {
				add(path, children.Node())
			}
		}
		return path
	}
	var parser unstable.Parser
	var table []string
	for parser.Reset(text); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			add(table, node)
		} else {
			table = add(nil, node)
		}
	}
	return mentions
}

var leadingKey = regexp.MustCompile(`^\s*([\w.-]{1,64})\s*[=:]`)

// syntaxError never quotes a value: with the syntax broken, there is no telling which is a secret.
func syntaxError(path string, text []byte, err error) error {
	problem := strings.TrimPrefix(err.Error(), "toml: ")
	decode, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %s", path, problem)
	}
	line, column := decode.Position()
	subject := "this line"
	if lines := bytes.Split(text, []byte("\n")); line >= 1 && line <= len(lines) {
		if key := leadingKey.FindSubmatch(lines[line-1]); key != nil {
			subject = string(key[1])
		}
	}
	if strings.Contains(problem, "already") {
		return fmt.Errorf("%s:%d: %s is there twice", path, line, subject)
	}
	return fmt.Errorf(`%s:%d: %s is not TOML at column %d: write key = value, with text and times in straight quotes, and a path that has \ in single ones`,
		path, line, subject, column)
}

// anchor makes the paths that a file gives relative to its folder.
func (f field) anchor(folder string) {
	if !f.is("path") && !f.is("map") {
		return
	}
	join := func(text string) string {
		name, path := "", text
		if f.key == "offer" {
			at := strings.Index(text, "=") + 1
			name, path = text[:at], text[at:]
		}
		if path == "" || folder == "." || filepath.IsAbs(path) || f.is("map") && slices.Contains(maps.Names(), path) {
			return text
		}
		joined := filepath.Join(folder, path)
		if strings.HasSuffix(path, "/") {
			joined += "/"
		}
		return name + joined
	}
	switch to := f.value.Addr().Interface().(type) {
	case *string:
		*to = join(*to)
	case *[]string:
		for i, item := range *to {
			(*to)[i] = join(item)
		}
	}
}

// suggest finds the key that was most likely meant.
func suggest(key string, fields []field) string {
	last := func(key string) string { return key[strings.LastIndex(key, ".")+1:] }
	best, least := "", 3
	for _, f := range fields {
		if d := distance(strings.ToLower(fmt.Sprintf("%.64s", last(key))), last(f.key)); d < least {
			best, least = f.key, d
		}
	}
	switch {
	case best == "":
		return "; --check prints them all"
	case strings.Contains(key, ".") && !strings.Contains(best, "."):
		return fmt.Sprintf("; did you mean %s, above the first [table]?", best)
	}
	return fmt.Sprintf("; did you mean %s?", best)
}

// distance counts the edits that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
