package surface

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

//go:embed members.gd
var membersScript []byte

// Godot lists the public members of the addon's named classes, as the engine itself sees them. The
// project must have been imported.
func Godot(ctx context.Context, godot, project string) ([]string, error) {
	work, err := os.MkdirTemp("", "salient-surface-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)
	script := filepath.Join(work, "members.gd")
	if err := os.WriteFile(script, membersScript, 0o600); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, godot, "--headless", "--no-header", "--path", project, "--quit-after", "10", "--script", script)
	cmd.Env = append(cmd.Environ(), "XDG_DATA_HOME="+work, "XDG_CACHE_HOME="+work, "XDG_CONFIG_HOME="+work)
	output, err := cmd.CombinedOutput()
	var lines []string
	for line := range strings.Lines(string(output)) {
		if member, ok := strings.CutPrefix(line, "member "); ok {
			lines = append(lines, strings.TrimSpace(member))
		}
	}
	// Godot exits with 0 after a script error.
	if err != nil || len(lines) == 0 || strings.Contains(string(output), "ERROR") {
		return nil, errors.Join(fmt.Errorf("%s did not list the classes of %s:\n%s", godot, project, output), err)
	}
	names, err := namesIn(os.DirFS(filepath.Join(project, "addons", "salient")))
	return append(lines, names...), err
}

// sharedName matches an input action or a group, and a key of a table of command-line options.
var sharedName = regexp.MustCompile(`&"(salient_[a-z_]*[a-z])"|"(--[a-z-]+)": &"`)

// namesIn lists the input actions, groups and command-line options that the addon's scripts use.
func namesIn(addon fs.FS) (lines []string, err error) {
	err = fs.WalkDir(addon, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".gd" {
			return err
		}
		source, err := fs.ReadFile(addon, name)
		for _, match := range sharedName.FindAllStringSubmatch(string(source), -1) {
			lines = append(lines, "name "+match[1]+match[2])
		}
		return err
	})
	return lines, err
}
