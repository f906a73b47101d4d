// Package surface lists what users write against: the Go API, the Godot classes, the commands with
// their flags and keys, and the HTTP routes. Each line of a list is one promise, worded so that a
// compatible change only adds lines.
package surface

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Check returns an error with each line in which the code's list differs from the recorded one.
func Check(path string, found []string) error {
	recorded, err := read(path)
	if err != nil {
		return err
	}
	return errors.Join(
		complain(path, `these are gone or changed. If the last release's docs show one, keep it, or give its upgrade step in docs/changelog.md. Then run "./build.sh api --record"`, missing(found, recorded)),
		complain(path, `these are new. Keep them private, or list them with "./build.sh api --record"`, missing(recorded, found)),
	)
}

// Record writes a list again.
func Record(path string, found []string) error {
	return os.WriteFile(path, []byte(strings.Join(sorted(found), "\n")+"\n"), 0o644)
}

func read(path string) ([]string, error) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' }), nil
}

func sorted(lines []string) []string { return slices.Compact(slices.Sorted(slices.Values(lines))) }

func missing(from, wanted []string) []string {
	from = sorted(from)
	return slices.DeleteFunc(sorted(wanted), func(line string) bool {
		_, there := slices.BinarySearch(from, line)
		return there
	})
}

func complain(path, why string, lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	return fmt.Errorf("%s: %s:\n  %s", path, why, strings.Join(lines, "\n  "))
}
