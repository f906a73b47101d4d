// Package figures writes the tables and plots of docs/reference/performance.md from results. It measures
// nothing, and leaves the page's prose alone.
package figures

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/salient-net/salient/tools/internal/bench/results"
)

const (
	// A generated section lies between an opening marker, which has its name, and a closing marker.
	opening, closing = "<!-- bench: %s -->\n", "<!-- bench: end -->\n"
	unmeasured       = "Not measured. `./build.sh bench` writes this part.\n"
	imageFolder      = "images"
)

// sections generate the page's parts. Each gives no text if it has no results.
var sections = []struct {
	name string
	text func(*results.Set) string
}{
	{"targets", targetTable},
	{"machine", machineTable},
	{"physics", physicsTable},
	{"levels", levelTable},
	{byPlayers.name, byPlayers.section},
	{byEntities.name, byEntities.section},
	{"match", matchTable},
	{"script", scriptTable},
}

// Rewrite replaces all that stands between a page's markers, and the plots in the folder of images
// beside it. It changes nothing if a marker is missing.
func Rewrite(path string, s *results.Set) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	page := strings.ReplaceAll(string(content), "\r\n", "\n")
	for _, section := range sections {
		marker := fmt.Sprintf(opening, section.name)
		before, rest, _ := strings.Cut(page, marker)
		old, after, closed := strings.Cut(rest, closing)
		if !closed || strings.Contains(old, "<!-- bench:") || strings.Contains(after, marker) {
			return fmt.Errorf("%s must have the line %s once, and %s as the next marker", path, strings.TrimSpace(marker), strings.TrimSpace(closing))
		}
		text := section.text(s)
		if text == "" {
			text = unmeasured
		}
		page = before + marker + "\n" + text + "\n" + closing + after
	}
	for _, c := range []curve{byPlayers, byEntities} {
		if err := c.draw(filepath.Join(filepath.Dir(path), c.image()), s); err != nil {
			return err
		}
	}
	return os.WriteFile(path, []byte(page), 0o644)
}
