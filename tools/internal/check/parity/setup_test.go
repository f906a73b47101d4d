package parity

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/recording/parity"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/tools/internal/check/gosource"
)

func realCheckout(t *testing.T) Project {
	t.Helper()
	c, err := FindCheckout()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func skirmish(seed uint64) Recording {
	return Recording{Match: parity.Match{Map: "courtyard", Rules: rules.Default(), Seed: seed, FirstTick: 5000, Slots: 24}, Teams: 2, Ticks: 120}
}

// pinnedCheckout has the real source, but a version file of its own, at 7, and one short trace.
func pinnedCheckout(t *testing.T) Project {
	t.Helper()
	c := realCheckout(t)
	c.Traces, c.VersionFile = t.TempDir(), filepath.Join(t.TempDir(), "version.go")
	if err := os.WriteFile(c.VersionFile, []byte("package sim\n\nconst Version = 7\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	repin(t, Repin{Project: c, Record: map[string]Recording{"short": skirmish(1)}}, native, 7)
	return c
}

// repin pins what a target does, and expects a version afterwards. It returns the report.
func repin(t *testing.T, r Repin, target Target, wantVersion int) string {
	t.Helper()
	var report strings.Builder
	r.Report = &report
	r.Log = io.Discard
	if err := r.run(t.Context(), target); err != nil {
		t.Fatal(err)
	}
	if version, err := r.Project.readVersion(); version != wantVersion {
		t.Fatalf("the version is %d, not %d (%v):\n%s", version, wantVersion, err, &report)
	}
	return report.String()
}

func check(t *testing.T, c Project, targets ...Target) (report string, err error) {
	var text strings.Builder
	err = (&Check{Project: c, Targets: targets, Report: &text, Log: io.Discard}).Run(t.Context())
	return text.String(), err
}

// planted returns a target whose simulation has a planted bug: an extra statement at the end of each tick.
func planted(t *testing.T, statement string) Target {
	t.Helper()
	original := filepath.Join(realCheckout(t).Dir, "core", "sim", "advance.go")
	source, err := os.ReadFile(original)
	if err != nil {
		t.Fatal(err)
	}
	changed := strings.Replace(string(source), "func (w *World) Advance(", "func (w *World) advanceTruly(", 1) + `
func (w *World) Advance(next, current *Frame, inputs []Input, commands []Command) []Event {
	events := w.advanceTruly(next, current, inputs, commands)
	` + statement + `
	return events
}`
	replacement := filepath.Join(t.TempDir(), "advance.go")
	overlay := filepath.Join(t.TempDir(), "overlay.json")
	text, err := json.Marshal(map[string]any{"Replace": map[string]string{original: replacement}})
	if err := errors.Join(err, os.WriteFile(replacement, []byte(changed), 0o600), os.WriteFile(overlay, text, 0o600)); err != nil {
		t.Fatal(err)
	}
	return Target{"planted", 1, direct(gosource.Build{Env: host.Env, Flags: []string{"-overlay=" + overlay}})}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}
