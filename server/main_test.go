//go:build cgo

package server

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

// runStopped runs the command as if the signal to stop had come during its start.
func runStopped(t *testing.T, own []mode.Kind, args ...string) (stdout, log string, err error) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	stop()
	var out, errs strings.Builder
	err = run(ctx, Config{Modes: own}, append([]string{"--listen", "127.0.0.1:0", "--map", "courtyard"}, args...), nil, &out, &errs)
	return out.String(), errs.String(), err
}

func TestADevelopersModeIsTheDefaultAndGetsTheSettings(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	limit := 0
	own := mode.Kind{Name: "tag", New: func(world *sim.World, s mode.Settings) (mode.Mode, error) {
		limit = s.ScoreLimit
		if limit == 13 {
			return nil, errors.New("unlucky")
		}
		return mode.Builtin()[0].New(world, s)
	}}
	_, log, err := runStopped(t, []mode.Kind{own}, "--match-score-limit", "7", "--log-format", "json")
	if err != nil || limit != 7 || !strings.Contains(log, `"msg":"listening","address":"127.0.0.1:`) {
		t.Errorf("%v; the limit is %d; the log:\n%s", err, limit, log)
	}
	for line := range strings.Lines(log) {
		if !json.Valid([]byte(line)) {
			t.Errorf("not JSON: %s", line)
		}
	}
	if help, _, _ := runStopped(t, []mode.Kind{own}, "--help"); !strings.Contains(strings.Join(strings.Fields(help), " "), "(tag, deathmatch, warfare, free_for_all) (default: tag)") {
		t.Error(help)
	}
	if _, _, err := runStopped(t, []mode.Kind{own}, "--match-score-limit", "13", "--check"); err == nil || !strings.Contains(err.Error(), "unlucky") {
		t.Errorf("a check of what the mode refuses: %v", err)
	}
	for _, bad := range [][]mode.Kind{{own, own}, {{Name: "no New"}}, {{New: own.New}}} {
		if _, _, err := runStopped(t, bad); err == nil {
			t.Errorf("%v was accepted", bad)
		}
	}
}

func TestACheckPrintsTheSettingsAndWritesNothing(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	t.Setenv("XDG_STATE_HOME", folder)
	out, log, err := runStopped(t, nil, "--check", "--record", "m.replay")
	written, _ := os.ReadDir(folder)
	if err != nil || log != "" || len(written) > 0 || !strings.Contains(strings.Join(strings.Fields(out), " "), `map = "courtyard" # --map`) {
		t.Errorf("%v; wrote %v\n%s%s", err, written, out, log)
	}
}
