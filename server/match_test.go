//go:build cgo

package server_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/replay"
	"github.com/salient-net/salient/server"
	"github.com/salient-net/salient/server/mode"
)

func TestTheRotationSkipsABadMapRecordsEachMatchAndEndsWithADrain(t *testing.T) {
	folder, settings := t.TempDir(), mode.DefaultSettings()
	settings.WarmupS, settings.LengthS, settings.ResultsS = 0, 2, 1
	s := start(t, server.Config{
		Rotation: []string{"courtyard", filepath.Join(folder, "gone.smap")}, Mode: mode.Builtin()[1], ModeSettings: &settings,
		FillBots: 8, Record: filepath.Join(folder, "match.replay"),
	})
	conn := visit(t, s, dial.Options{})
	session := conn.Session()
	next := func() {
		t.Helper()
		was := session.ID()
		stepUntil(t, conn, func() bool { return session.State() == client.Playing && session.ID() != was })
	}
	stepUntil(t, conn, func() bool { return session.Match().Phase == match.Results })
	next()
	if s.ChangeMap("nowhere") == nil {
		t.Error("changed to a map that does not exist")
	}
	must(t, s.ChangeMap("courtyard"))
	next()
	s.Drain()
	stepUntil(t, conn, func() bool {
		select {
		case <-s.Drained():
			return true
		default:
			return false
		}
	})
	if status := s.Status(); status.Phase != match.Results || !status.Draining || status.Players != 1 || status.Bots != 7 || status.Mode != "warfare" {
		t.Errorf("%+v", status)
	}
	must(t, s.Close())

	files, _ := filepath.Glob(filepath.Join(folder, "*.replay"))
	for _, file := range files {
		data, err := os.ReadFile(file)
		must(t, err)
		reader, err := replay.Open(bytes.NewReader(data), int64(len(data)))
		must(t, err)
		if _, err := reader.Verify(0, 1); err != nil || !reader.Whole() {
			t.Errorf("%s: %v", file, err)
		}
	}
	if len(files) < 2 {
		t.Errorf("recorded %v", files)
	}
}
