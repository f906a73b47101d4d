package gdext

import (
	"strings"
	"testing"

	"github.com/salient-net/salient/gdext/internal/audio/speechtest"
	"github.com/salient-net/salient/server"
)

func TestNetVoiceTalksListensAndMutes(t *testing.T) {
	project := emptyProject(t)
	for _, library := range []string{"libopus", "speexdsp"} {
		if !strings.Contains(readText(t, project.Dir+"/addons/salient/bin/LICENSES.txt"), "==== "+library+" ====") {
			t.Errorf("the addon lacks the licence of %s", library)
		}
	}
	project.Write("speech.pcm", string(speechtest.ToPCM(speechtest.Orders(t, 44100))))
	finish(t, project, "voice.gd", serve(t, server.Config{Map: duelMap(t)}))
}
