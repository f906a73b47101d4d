package script_test

import (
	"strings"
	"testing"

	"github.com/salient-net/salient/core/script"
)

// Each script of corners.txt has a title, a "#>" for each line that it prints, and perhaps "#!" with a part of its
// error. The tests of tools/internal/check/oracle run the same scripts in Godot.
func TestTheCornersOfTheLanguage(t *testing.T) {
	for source := range strings.SplitSeq(readFile(t, "testdata/corners.txt"), "---\n") {
		title, _, _ := strings.Cut(source, "\n")
		t.Run(strings.TrimPrefix(title, "# "), func(t *testing.T) {
			var want, got strings.Builder
			problem := ""
			for line := range strings.Lines(source) {
				if printed, ok := strings.CutPrefix(line, "#> "); ok {
					want.WriteString(printed)
				} else if part, ok := strings.CutPrefix(line, "#! "); ok {
					problem = strings.TrimSpace(part)
				}
			}
			if err := script.RunTest("main.gd", []byte(source), &got); problem == "" {
				check(t, err)
			} else {
				expectError(t, err, "main.gd:", problem)
			}
			expect(t, "what it prints", got.String(), want.String())
		})
	}
}
