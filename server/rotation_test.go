//go:build cgo

package server_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server"
	"github.com/salient-net/salient/server/mode"
)

func TestTheRotationSkipsABadMapRecordsEachMatchAndEndsWithADrain(t *testing.T) {
	folder, settings := t.TempDir(), mode.DefaultSettings()
	settings.WarmupS = 0
	settings.LengthS = 2
	settings.ResultsS = 1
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
		if _, err := reader.Verify(recording.BuildOf(nil), 0); err != nil || !reader.Whole() {
			t.Errorf("%s: %v", file, err)
		}
	}
	if len(files) < 2 {
		t.Errorf("recorded %v", files)
	}
}

type endless struct{}

func (endless) Tick(*mode.Match) {}

type instant struct{}

func (instant) Tick(m *mode.Match) { m.End(sim.NoTeam) }

// startRotating returns a server whose first match is over, and whose rotation is blocked in the mode's New. The
// function that it returns unblocks that, and waits until it has had time to act. Unless later matches are
// playable, only the first that an admin asks for is.
func startRotating(t *testing.T, playable bool) (s *server.Server, resume func()) {
	var made atomic.Int32
	held := make(chan struct{})
	settings := mode.DefaultSettings()
	settings.MinPlayers = 1
	settings.ResultsS = 1
	s = start(t, server.Config{Map: "courtyard", ModeSettings: &settings, Mode: mode.Kind{Name: "test", New: func(*sim.World, mode.Settings) (mode.Mode, error) {
		n := made.Add(1)
		switch n {
		case 1:
			return instant{}, nil
		case 2:
			<-held
		}
		if !playable && n != 3 {
			return nil, errors.New("not now")
		}
		return endless{}, nil
	}}})
	conn := visit(t, s, dial.Options{})
	stepUntil(t, conn, func() bool { return made.Load() == 2 })
	return s, func() {
		close(held)
		stepUntil(t, conn, func() bool { return playable || made.Load() == 4 })
		began := time.Now()
		stepUntil(t, conn, func() bool { return time.Since(began) > time.Second })
	}
}

func TestADrainWhileTheNextMapLoadsStartsNoMatch(t *testing.T) {
	s, resume := startRotating(t, true)
	s.Drain()
	resume()
	if s.Status().Phase != match.Results {
		t.Errorf("%+v", s.Status())
	}
}

func TestARotationThatFailsLeavesTheAdminsMapAlone(t *testing.T) {
	s, resume := startRotating(t, false)
	must(t, s.ChangeMap("courtyard"))
	resume()
	if s.Status().Draining {
		t.Errorf("%+v", s.Status())
	}
}
