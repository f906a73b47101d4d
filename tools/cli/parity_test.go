package cli

import (
	"strings"
	"testing"

	"github.com/salient-net/salient/core/recording"
	trace "github.com/salient-net/salient/core/recording/parity"
	"github.com/salient-net/salient/tools/internal/check/parity"
)

func TestParityRecordWritesATraceThatReplays(t *testing.T) {
	inFolderWith(t, map[string]string{"slow.toml": "[movement]\nwalk_speed_mps = 1\n"})
	status, stdout, stderr := salient("parity", "record", "-o", "a.trace", "--map", "courtyard", "--rules", "slow.toml", "--ticks", "30", "--players", "4")
	if status != 0 || !strings.HasPrefix(stdout, "a.trace: 30 ticks of 4 players") {
		t.Fatalf("status %d, stdout %q, stderr %q", status, stdout, stderr)
	}
	if result, err := (trace.Job{Trace: "a.trace", Workers: 1}).Run(".", recording.BuildOf(nil)); len(result.Hashes) != 30 {
		t.Errorf("replayed %d ticks: %v", len(result.Hashes), err)
	}
}

func TestParityRefusals(t *testing.T) {
	inFolderWith(t, map[string]string{"bad.toml": "speed = 1\n"})
	wantRefusal(t, "--output", "parity", "record")
	wantRefusal(t, "--ticks is 0", "parity", "record", "-o", "a.trace", "--ticks", "0")
	wantRefusal(t, "--players is 513", "parity", "record", "-o", "a.trace", "--players", "513")
	wantRefusal(t, "--teams is 17", "parity", "record", "-o", "a.trace", "--teams", "17")
	wantRefusal(t, "bad.toml", "parity", "record", "-o", "a.trace", "--rules", "bad.toml")
	wantRefusal(t, "moon", "parity", "record", "-o", "a.trace", "--map", "moon")
	wantRefusal(t, `no target "amiga"`, "parity", "--targets", "wasm,amiga")
	for _, command := range []string{"check", "pin", "lint"} {
		wantRefusal(t, "inside a checkout", "parity", command)
	}
}

func TestParityHelpNamesEveryTarget(t *testing.T) {
	_, stdout, _ := salient("parity", "check", "--help")
	for _, name := range parity.TargetNames() {
		if !strings.Contains(stdout, name) {
			t.Errorf("%s is not in:\n%s", name, stdout)
		}
	}
}
