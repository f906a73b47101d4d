package settings

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Print writes the settings as a file would have them, each with its origin. Secrets are left out.
func (s *Settings) Print(to io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "version = %d\n", fileVersion)
	table := ""
	for _, f := range s.fields() {
		key := f.key
		if under, name, ok := strings.Cut(key, "."); ok {
			key = name
			if under != table {
				table = under
				fmt.Fprintf(&out, "\n[%s]\n", table)
			}
		}
		line := key + " = " + f.literal()
		switch {
		case f.value.Interface() == "":
			line = "# " + key + " is not set"
		case f.is("secret"):
			line = "# " + key + " is set, and not shown"
		}
		fmt.Fprintf(&out, "%-44s # %s\n", line, strings.ReplaceAll(cmp.Or(s.origins[f.key].place, "default"), "\n", " "))
	}
	_, err := io.WriteString(to, out.String())
	return err
}

// literal relies on checkText, which lets through nothing else that TOML needs escaped.
func (f field) literal() string {
	quote := func(text string) string { return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"` }
	switch v := f.value.Interface().(type) {
	case string:
		return quote(v)
	case time.Duration:
		return strconv.Quote(v.String())
	case map[string]int:
		var entries []string
		for _, name := range slices.Sorted(maps.Keys(v)) {
			entries = append(entries, fmt.Sprintf("%s = %d", quote(name), v[name]))
		}
		return "{" + strings.Join(entries, ", ") + "}"
	case []string:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = quote(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return fmt.Sprint(f.value)
}
