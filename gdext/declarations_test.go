package gdext

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/netcode/events"
	"github.com/salient-net/salient/core/netcode/snapshot"
)

func TestNetClientDeclaresEverySignalAndEffectOfTheEventTable(t *testing.T) {
	source := readText(t, demoDir+"/addons/salient/net_client.gd")
	for _, spec := range events.All() {
		for _, name := range []string{spec.Signal.Name, spec.Signal.EntityName} {
			declared := regexp.MustCompile(`(?m)^signal ` + name + `\b.*`).FindString(source)
			if want := len(spec.Signal.Arguments); name != "" && (declared == "" || strings.Count(declared, ":") != want) {
				t.Errorf("net_client.gd should declare the signal %s with %d arguments; it has %q", name, want, declared)
			}
		}
		if spec.Predicted && !strings.Contains(source, "SalientLink.EFFECT_"+spec.EffectName) {
			t.Errorf("the enum Effect of net_client.gd lacks %s", spec.EffectName)
		}
	}
}

func TestNetPlayerHasAPropertyForEveryFieldThatGodotGets(t *testing.T) {
	source := readText(t, demoDir+"/addons/salient/net_player.gd")
	for _, f := range snapshot.GodotFields() {
		if !strings.Contains(source, "SalientLink.PLAYER_"+f.Name) {
			t.Errorf("no property of net_player.gd reads SalientLink.PLAYER_%s", f.Name)
		}
	}
}

func TestOnlyTheParityBuildOfTheLibraryLinksParity(t *testing.T) {
	for tags, want := range map[string]bool{"": false, "parity": true} {
		linked, err := exec.Command("go", "list", "-deps", "-tags="+tags, ".").Output()
		if got := strings.Contains(string(linked), "/core/recording/parity\n"); err != nil || got != want {
			t.Errorf("with the tags %q, parity is linked: %v (%v)", tags, got, err)
		}
	}
}
