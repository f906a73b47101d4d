package settings

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/salient-net/salient/core/common/textfile"
)

// Print writes the settings as a file would have them, each with its origin. Secrets are left out.
func (s *Settings) Print(to io.Writer) error {
	out := fmt.Appendf(nil, "version = %d\n", fileVersion)
	lastTable := ""
	for _, f := range s.fields() {
		if table, nested := strings.CutSuffix(f.Key, "."+f.Name); nested && table != lastTable {
			lastTable = table
			out = fmt.Appendf(out, "\n[%s]\n", dottedKey(table))
		}
		line := tomlKey(f.Name) + " = " + s.literal(f)
		if f.Interface() == "" {
			line = "# " + f.Name + " is not set"
		} else if holdsSecret(f) && f.Len() > 0 {
			line = "# " + f.Name + " is set, and not shown"
		}
		out = fmt.Appendf(out, "%-44s # %s\n", line, strings.ReplaceAll(cmp.Or(s.origins[f.Key].place, "default"), "\n", " "))
	}
	_, err := to.Write(out)
	return err
}

var bareKey = regexp.MustCompile(`^\w+$`)

// tomlKey quotes a name that has letters beyond ASCII.
func tomlKey(name string) string {
	if bareKey.MatchString(name) {
		return name
	}
	return strconv.Quote(name)
}

func dottedKey(key string) string {
	names := strings.Split(key, ".")
	for i, name := range names {
		names[i] = tomlKey(name)
	}
	return strings.Join(names, ".")
}

// literal is the function of that name, but knows what the rotation's entries set.
func (s *Settings) literal(f textfile.Field) string {
	if f.Key == rotationKey {
		return s.rotationLiteral()
	}
	return literal(f)
}

// literal writes a value as TOML. Go's quoting is valid TOML for every text that checkTexts lets through.
func literal(f textfile.Field) string {
	var entries []string
	switch value := f.Interface().(type) {
	case string, time.Duration:
		return strconv.Quote(fmt.Sprint(value))
	case map[string]int:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			entries = append(entries, fmt.Sprintf("%q = %d", name, value[name]))
		}
		return "{" + strings.Join(entries, ", ") + "}"
	}
	if isTable(f) {
		for _, child := range f.Children() {
			entries = append(entries, tomlKey(child.Name)+" = "+literal(child))
		}
		return "{" + strings.Join(entries, ", ") + "}"
	}
	if f.Kind() == reflect.String {
		return strconv.Quote(f.String())
	}
	if f.Kind() == reflect.Slice || f.IsPoint() {
		for _, entry := range f.Children() {
			entries = append(entries, literal(entry))
		}
		return "[" + strings.Join(entries, ", ") + "]"
	}
	return fmt.Sprint(f.Value)
}
