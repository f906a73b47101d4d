package logs

import (
	"encoding/json"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
)

type stalled struct {
	strings.Builder
	resume chan struct{}
}

func (s *stalled) Write(line []byte) (int, error) {
	<-s.resume
	return s.Builder.Write(line)
}

func TestAStalledReaderCostsLinesAndIsToldHowMany(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		out := &stalled{resume: make(chan struct{})}
		log, output := Open(out, false, slog.LevelInfo)
		log.Info("first")
		synctest.Wait()
		for range maxWaitingLines + 7 {
			log.Info("more")
		}
		output.Close() // returns after its time-out
		close(out.resume)
		output.Close()
		if text := out.String(); strings.Count(text, "msg=more") != maxWaitingLines || !strings.HasSuffix(text, " dropped_lines=7\n") {
			t.Errorf("the log ends: %s", text[len(text)-200:])
		}
	})
}

func TestAPlayersTextStaysOneValue(t *testing.T) {
	const name = "a\nlevel=ERROR \"b\x1b"
	for _, asJSON := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			log, output := Open(&out, asJSON, slog.LevelInfo)
			log.Info("joined", "name", name)
			log.Debug("hidden")
			output.Close()
			var line struct{ Name string }
			if strings.Count(out.String(), "\n") != 1 || asJSON && (json.Unmarshal([]byte(out.String()), &line) != nil || line.Name != name) {
				t.Errorf("got %q", out.String())
			}
		})
	}
}
