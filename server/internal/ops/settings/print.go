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
		if table, _, nested := strings.Cut(f.Key, "."); nested && table != lastTable {
			lastTable = table
			out = fmt.Appendf(out, "\n[%s]\n", tomlKey(table))
		}
		line := tomlKey(f.Name) + " = " + literal(f)
		if f.Interface() == "" {
			line = "# " + f.Name + " is not set"
		} else if is(f, "secret") {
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
	if f.Kind() == reflect.Slice || f.IsPoint() {
		for _, entry := range f.Children() {
			entries = append(entries, literal(entry))
		}
		return "[" + strings.Join(entries, ", ") + "]"
	}
	return fmt.Sprint(f.Value)
}
