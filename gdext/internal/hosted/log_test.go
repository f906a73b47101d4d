package hosted

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFailureNamesTheSettingAndNotItsVariable(t *testing.T) {
	var log serverLog
	log.take(`salient-server: SALIENT_MAP: map "nope" is unknown`)
	if got, want := log.ending(errors.New("exit status 1")), (Event{Kind: Failed, Text: `map: map "nope" is unknown`}); got != want {
		t.Errorf("%+v, want %+v", got, want)
	}
}

func TestTheLogStaysWithinItsLimitAndKeepsTheNewest(t *testing.T) {
	var log serverLog
	folder := t.TempDir()
	if err := log.open(folder); err != nil {
		t.Fatal(err)
	}
	for range 10 {
		log.take(strings.Repeat("x", maxLogBytes/4))
	}
	log.take("last")
	log.close()
	newest, _ := os.ReadFile(filepath.Join(folder, logFile))
	old, _ := os.ReadFile(filepath.Join(folder, oldLogFile))
	if !strings.HasSuffix(string(newest), "last\n") || len(newest) > maxLogBytes || len(old) != maxLogBytes+4 {
		t.Errorf("the log has %d bytes, and the old one %d", len(newest), len(old))
	}
}
