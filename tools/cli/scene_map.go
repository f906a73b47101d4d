package cli

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/salient-net/salient/core/common/atomicfile"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/tools/internal/bake/preview"
	"github.com/salient-net/salient/tools/internal/bake/progress"
	"github.com/salient-net/salient/tools/internal/bake/sceneimport"
)

// The files in a scene's working folder.
const (
	bakeLockFile   = "bake.lock"
	bakeRecordFile = "bake.json"
	previewFile    = "preview"
)

// keptReports is one each for the editor, Play and an export, which may see different nodes in one scene.
const keptReports = 3

var errStale = errors.New("the map is stale")

// A sceneMap is the map beside a Godot scene, which the editor and Play keep up to date. They share a record of the
// last bake, so that neither does again what has not changed.
type sceneMap struct {
	path, folder string
	// With checkOnly, a map that would change is left as it is, and the error is errStale.
	checkOnly bool
	// played are the rules of the scene's game, or nil if any will do. The preview and the report are for them. The map is
	// always for the default rules, so that every way to bake gives the same bytes.
	played *rules.Rules
	meter  *progress.Meter
	// onBake is called if the record does not settle the matter.
	onBake func()
}

// A bakeRecord says where a map came from.
type bakeRecord struct {
	// Map is the digest of the map's file. Program is when the command that baked it was built, in Unix nanoseconds.
	Map     string
	Program int64
	// Movement is the digest of the rules that the preview and the reports depend on.
	Movement string
	// Reports has the last scenes that gave this map, the latest first.
	Reports []bakeReport
}

// A bakeReport is what a bake has to say of a scene.
type bakeReport struct {
	// Scene is the digest of what was collected.
	Scene       string
	Summary     string
	Diagnostics []sceneimport.Diagnostic
}

func digestOf(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func movementOf(r *rules.Rules) string {
	return digestOf(fmt.Append(nil, r.Body, r.Movement, r.Water, r.Stand, r.Crouch))
}

// refresh bakes the map and its preview, unless they are up to date. A bake that fails still has its diagnostics, and a
// stale map has the report of the bake that made it.
func (m *sceneMap) refresh(ctx context.Context, collected []byte) (bakeReport, error) {
	defer m.meter.End()
	if err := os.MkdirAll(m.folder, 0o700); err != nil {
		return bakeReport{}, err
	}
	m.meter.Begin("waiting for another bake of this scene")
	lock := flock.New(filepath.Join(m.folder, bakeLockFile))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return bakeReport{}, err
	}
	m.meter.End()
	old, _ := os.ReadFile(m.path) // A map that cannot be read is stale.
	record, err := m.readRecord(old)
	if err != nil {
		return bakeReport{}, err
	}
	scene := digestOf(collected)
	for _, report := range record.Reports {
		if report.Scene == scene && (m.played == nil || movementOf(m.played) == record.Movement) {
			return report, nil
		}
	}
	m.onBake()
	report, err := m.bake(ctx, collected, old, record)
	if errors.Is(err, errStale) {
		return append(record.Reports, bakeReport{})[0], err
	}
	return report, err
}

// readRecord returns one with no reports unless this program baked that map.
func (m *sceneMap) readRecord(file []byte) (bakeRecord, error) {
	self, err := os.Executable()
	if err != nil {
		return bakeRecord{}, err
	}
	program, err := os.Stat(self)
	if err != nil {
		return bakeRecord{}, err
	}
	blank := bakeRecord{Map: digestOf(file), Program: program.ModTime().UnixNano()}
	var kept bakeRecord
	content, _ := os.ReadFile(filepath.Join(m.folder, bakeRecordFile))
	_, err = os.Stat(filepath.Join(m.folder, previewFile))
	if err == nil && json.Unmarshal(content, &kept) == nil && kept.Map == blank.Map && kept.Program == blank.Program {
		return kept, nil
	}
	return blank, nil
}

func (m *sceneMap) bake(ctx context.Context, collected, old []byte, record bakeRecord) (bakeReport, error) {
	report := bakeReport{Scene: digestOf(collected)}
	finish := &completion{rules: rules.Default(), played: m.played, meter: m.meter, maxListed: level.MaxSpawns + level.MaxSectors}
	finish.report = func(diagnostic sceneimport.Diagnostic) { report.Diagnostics = append(report.Diagnostics, diagnostic) }
	finish.prepare = func(l *level.Level) (*level.Level, error) {
		mesh, isSame := storedMesh(l, old)
		switch {
		case !isSame && m.checkOnly:
			return nil, errStale
		case isSame && len(record.Reports) > 0: // Another release might have baked another mesh.
			return l.WithNavigation(mesh)
		}
		return l, nil
	}
	l, source, err := bakeCollection(ctx, collected, 1, finish)
	if errors.Is(err, nav.ErrNoGround) { // Its own advice is about a flag that the editor does not have.
		r := finish.rules
		err = fmt.Errorf("the scene has %w: a player needs room %g m wide and %g m high, on a slope of at most %g°; add a floor, or check the scale",
			nav.ErrNoGround, 2*r.Body.RadiusM, r.Stand.HeightM, r.Body.SlopeLimitDeg)
	}
	if err != nil {
		return report, err
	}
	m.meter.Begin("writing the map")
	file := l.Encode()
	isChanged := !bytes.Equal(file, old)
	if isChanged && m.checkOnly {
		return report, errStale
	}
	report.Summary = finish.summarize(l, source, filepath.Base(m.path), len(file))
	m.meter.Begin("drawing the navigation mesh")
	drawn, err := preview.Encode(finish.Mesh, finish.Reached, finish.FoundSpawns)
	if err := errors.Join(err, ctx.Err()); err != nil {
		return report, err
	}
	if isChanged {
		if err := replaceFile(m.path, file); err != nil {
			return report, fmt.Errorf("cannot write %s: %w", m.path, cause(err))
		}
		record.Map = digestOf(file)
	}
	movement := movementOf(cmp.Or(m.played, &finish.rules))
	if isChanged || movement != record.Movement {
		record.Reports = nil
	}
	record.Movement = movement
	record.Reports = append([]bakeReport{report}, record.Reports[:min(len(record.Reports), keptReports-1)]...)
	return report, m.keep(record, drawn)
}

// keep writes the record last, as it vouches for the preview.
func (m *sceneMap) keep(record bakeRecord, drawn []byte) error {
	content, err := json.Marshal(record)
	if err != nil {
		return err
	}
	if err := atomicfile.Write(filepath.Join(m.folder, previewFile), drawn, 0o600); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(m.folder, bakeRecordFile), content, 0o600)
}

// storedMesh returns the navigation mesh in a map's file, and whether the rest of the file is of the same level, apart
// from its spawn points. The mesh does not depend on those.
func storedMesh(l *level.Level, file []byte) (mesh []byte, isSame bool) {
	old, err := level.Decode(file)
	if err == nil {
		l, err = l.WithSpawns(old.Spawns())
	}
	if err == nil {
		l, err = l.WithNavigation(old.Navigation())
	}
	if err != nil {
		return nil, false
	}
	return old.Navigation(), bytes.Equal(l.Encode(), file)
}
