// Package headless runs the addon's collector in a Godot with no window. It changes nothing in the
// level's project, and knows nothing of what is collected.
package headless

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/salient-net/salient/godot_project/addons"
	"github.com/salient-net/salient/tools/internal/bake/label"
	"github.com/salient-net/salient/tools/internal/bake/sceneimport"
)

const (
	// timeout stops a Godot whose tool scripts never return. It is long because importing a large project is slow.
	timeout = 30 * time.Minute
	// maxFrames stops a Godot that a script error has left running.
	maxFrames = "200"
)

var (
	statusLine   = regexp.MustCompile(`(?m)^salient: (done|import|failed) ?(.*?)\r?$`)
	errorLine    = regexp.MustCompile(`(?m)^(?:SCRIPT )?ERROR: (.*?)\r?$`)
	goodVersions = regexp.MustCompile(`(?m)^4\.([4-9]|[1-9][0-9])\b`)
)

// Reads reports whether a file is one that Collect takes, by its name.
func Reads(path string) bool { return IsGLTF(path) || hasExtension(path, ".tscn", ".scn") }

// IsGLTF tells a glTF file from a scene.
func IsGLTF(path string) bool { return hasExtension(path, ".glb", ".gltf") }

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

// Find returns the Godot in $GODOT, or else one on PATH.
func Find(ctx context.Context) (string, error) {
	names := []string{"godot4", "godot"}
	if chosen := os.Getenv("GODOT"); chosen != "" {
		names = []string{chosen}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			if version, _ := exec.CommandContext(ctx, path, "--headless", "--version").Output(); goodVersions.Match(version) {
				return filepath.Abs(path)
			}
		}
	}
	return "", fmt.Errorf("baking it needs Godot 4.4 or later, which %s is not; set GODOT to the path of the editor", strings.Join(names, " or "))
}

// A Result is the output of one run of the collector.
type Result struct {
	Collection []byte
	// DistancesM has how far each ray got, or -1 for a miss.
	DistancesM []float32
	// Colliders has the path of the node that each ray hit, or nothing.
	Colliders []string
	// Errors are those that Godot printed on the way. Any of them may mean that something is missing.
	Errors []string
}

type job struct {
	godot, work string
	// level is a res:// path, or a glTF file's own.
	level string
	rays  []Ray
}

// Collect runs the collector on a scene or a glTF file, and casts any rays with Godot's physics. progress is
// called before a step that may take long.
func Collect(ctx context.Context, path string, rays []Ray, progress func(string)) (Result, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	path, err := resolve(path)
	if err != nil {
		return Result{}, err
	}
	j := job{level: filepath.ToSlash(path), rays: rays}
	j.godot, err = Find(ctx)
	if err != nil {
		return Result{}, err
	}
	j.work, err = os.MkdirTemp("", "salient-bake-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(j.work)
	if err := cmp.Or(os.CopyFS(j.work, addons.Bake), os.WriteFile(filepath.Join(j.work, projectFile), []byte(emptyProject), 0o600)); err != nil {
		return Result{}, err
	}
	if IsGLTF(path) {
		result, _, err := j.collect(ctx, j.work)
		return result, err
	}

	project := projectOf(path)
	if project == "" {
		// Only a scene that needs no other file can load without its project.
		project = j.work
		j.level = "res://" + filepath.Base(path)
		if err := copyFile(path, filepath.Join(j.work, filepath.Base(path))); err != nil {
			return Result{}, err
		}
		result, _, err := j.collect(ctx, project)
		if err != nil {
			err = fmt.Errorf("%w; no folder above it has a %s", err, projectFile)
		}
		return result, err
	}
	j.level = "res://" + filepath.ToSlash(strings.TrimLeft(strings.TrimPrefix(path, project), `/\`))
	// Errors may be due to a missing import, such as a class that Godot has not indexed, so they too lead to a
	// retry after an import.
	if result, needsImport, err := j.collect(ctx, project); !needsImport && (err != nil || len(result.Errors) == 0) {
		return result, err
	}
	progress("importing a copy of the project, as Godot cannot load the scene cleanly as it is")
	imported := filepath.Join(j.work, "project")
	if err := copyProject(project, imported); err != nil {
		return Result{}, fmt.Errorf("cannot copy the project: %w", err)
	}
	// Godot may crash on exit after a complete import, so the error is ignored. The next run shows whether the
	// import worked.
	_, _ = j.run(ctx, imported, "--import")
	result, _, err := j.collect(ctx, imported)
	return result, err
}

func resolve(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	if !info.Mode().IsRegular() {
		return "", errors.New("not a regular file")
	}
	return filepath.Abs(path)
}

func (j job) run(ctx context.Context, project string, args ...string) (string, error) {
	// Godot logs to the user's folder for the project unless it is given a file.
	args = append([]string{"--headless", "--path", project, "--log-file", filepath.Join(j.work, "godot.log")}, args...)
	cmd := exec.CommandContext(ctx, j.godot, args...)
	// On Linux this keeps its caches and settings out of the user's home.
	cmd.Env = os.Environ()
	for _, name := range []string{"XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"} {
		cmd.Env = append(cmd.Env, name+"="+filepath.Join(j.work, ".home"))
	}
	cmd.WaitDelay = time.Second
	output, err := cmd.CombinedOutput()
	return string(output), cmp.Or(ctx.Err(), err)
}

func (j job) collect(ctx context.Context, project string) (result Result, needsImport bool, err error) {
	file := filepath.Join(j.work, "level"+sceneimport.Extension)
	rays := filepath.Join(j.work, "rays")
	distances := filepath.Join(j.work, "distances")
	args := []string{"--fixed-fps", "60", "--quit-after", maxFrames, "--script", filepath.Join(j.work, "salient", "bake", "main.gd"), "--", j.level, file}
	if len(j.rays) > 0 {
		if err := writeRays(rays, j.rays); err != nil {
			return result, false, err
		}
		args = append(args, rays, distances)
	}
	output, err := j.run(ctx, project, args...)
	// Only the output between "begun" and the final status counts. Before that it is about the game's autoloads,
	// and after it about quitting.
	_, work, began := strings.Cut(output, "salient: begun")
	if !began {
		work = output
	}
	status := statusLine.FindStringSubmatchIndex(work)
	end := len(work)
	if status != nil {
		end = status[0]
	}
	for _, match := range errorLine.FindAllStringSubmatch(work[:end], -1) {
		if text := label.Printable(match[1]); !slices.Contains(result.Errors, text) {
			result.Errors = append(result.Errors, text)
		}
	}
	switch {
	case status == nil:
		err = fmt.Errorf("the engine stopped before it had read the scene: %w", cmp.Or(err, errors.New("a script failed")))
	case work[status[2]:status[3]] != "done":
		needsImport, err = work[status[2]:status[3]] == "import", errors.New(label.Printable(work[status[4]:status[5]]))
	default:
		result.Collection, err = sceneimport.Read(file)
		if err == nil && len(j.rays) > 0 {
			err = result.readHits(distances, len(j.rays))
		}
		return result, false, err
	}
	if len(result.Errors) > 0 {
		err = fmt.Errorf("%w (%s)", err, result.Errors[0])
	}
	return Result{}, needsImport, err
}
