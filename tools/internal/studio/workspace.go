package studio

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
)

// pointWorkspace makes the module's go.work replace a version of Salient with the copy in Source, so that plain go
// commands and editors use it too. It drops the replacements that it made before, and keeps all else in the file. With
// no version it only drops them.
func (m *Module) pointWorkspace(ctx context.Context, version string) error {
	path := filepath.Join(m.Dir, "go.work")
	env := []string{"GOWORK=" + path}
	if _, err := os.Stat(path); err != nil {
		if version == "" {
			return nil
		}
		if _, err := m.goTool(ctx, env, "work", "init", "."); err != nil {
			return err
		}
	}
	edits, err := m.dropCopies(ctx, env)
	if err != nil {
		return err
	}
	if version != "" {
		edits = append(edits, "-replace="+salientPath+"@"+version+"="+m.Source)
		m.Env = append(m.Env, env...)
	}
	if len(edits) > 0 {
		_, err = m.goTool(ctx, env, append([]string{"work", "edit"}, edits...)...)
	}
	return err
}

// dropCopies returns the flags of "go work edit" that drop each replacement of Salient by a copy.
func (m *Module) dropCopies(ctx context.Context, env []string) (edits []string, err error) {
	text, err := m.goTool(ctx, env, "work", "edit", "-json")
	if err != nil {
		return nil, err
	}
	var file struct {
		Replace []struct{ Old, New requirement }
	}
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return nil, err
	}
	copies, err := copiesFolder()
	for _, r := range file.Replace {
		if r.Old.Path == salientPath && strings.HasPrefix(r.New.Path, copies) {
			edits = append(edits, "-dropreplace="+salientPath+"@"+r.Old.Version)
		}
	}
	return edits, err
}
