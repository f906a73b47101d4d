//go:build cgo

package server

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/salient-net/salient/server/mode"
)

func TestWhatASettingsFileOfVersion1LeavesOutStaysAsItWas(t *testing.T) {
	const frozen = "internal/ops/settings/testdata/v1-defaults.toml"
	want, err := os.ReadFile(frozen)
	var printed strings.Builder
	defaults := new(Config).settings()
	if err := errors.Join(err, defaults.SetModes(mode.Builtin()), defaults.Print(&printed)); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(want)) {
		// Whoever reached the former default of listen reaches this one, which adds IPv6.
		line = strings.Replace(strings.TrimSpace(line), `listen = "0.0.0.0:7777"`, `listen = ":7777"`, 1)
		if strings.Contains(line, " = ") && !strings.Contains(printed.String(), "\n"+line+" ") {
			t.Errorf("%s has %s, and the default has changed: see docs/reference/formats.md", frozen, line)
		}
	}
}
