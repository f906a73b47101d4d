package oracle

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/tools/internal/bake/headless"
)

const (
	// programLimit ends a Godot that has spent this long on one script.
	programLimit = 60 * time.Second
	// maxReportBytes bounds the report on one script, which holds all that it printed.
	maxReportBytes = 64 << 20
	reportPrefix   = "\x01oracle "
)

//go:embed runner.gd
var runner []byte

// RunInGodot calls func test() in the files with the given paths, and returns a result for each. All of them run in one
// headless Godot, which is started again only after a script that crashes or hangs it.
func RunInGodot(ctx context.Context, files []script.File, paths []string) ([]Result, error) {
	godot, err := headless.Find(ctx)
	if err != nil {
		return nil, errors.New("the oracle is Godot 4.6: set GODOT to its path, as in GODOT=$(tools/scripts/find-godot)")
	}
	project, err := os.MkdirTemp("", "salient-oracle-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(project)
	own := []script.File{
		{Path: "project.godot", Source: []byte("config_version=5\n[debug]\nfile_logging/enable_file_logging.pc=false\n")},
		{Path: ".runner.gd", Source: runner},
		{Path: ".godot/global_script_class_cache.cfg", Source: classCache(files)},
		{Path: ".first.gd", Source: []byte("func test():\n\tpass\n")},
	}
	if err := cmp.Or(writeFiles(project, files), writeFiles(project, own)); err != nil {
		return nil, err
	}
	var results []Result
	for len(results) < len(paths) {
		// The first script is known to work, which tells a Godot that cannot run anything from one that a script
		// crashed.
		reported, err := runBatch(ctx, godot, project, append([]string{".first.gd"}, paths[len(results):]...))
		if len(reported) == 0 || ctx.Err() != nil {
			return nil, fmt.Errorf("%s ran no script, and must be Godot 4.6: %w", godot, cmp.Or(ctx.Err(), err))
		}
		results = append(results, reported[1:]...)
		if len(results) < len(paths) {
			results = append(results, Result{Compiled: true, Failure: fmt.Sprintf("Godot crashed or hung: %v", err)})
		}
	}
	return results, nil
}

func writeFiles(folder string, files []script.File) error {
	for _, file := range files {
		path := filepath.Join(folder, filepath.FromSlash(file.Path))
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, file.Source, 0o600)); err != nil {
			return err
		}
	}
	return nil
}

// classCache lists each class_name, as an import by the editor would.
func classCache(files []script.File) []byte {
	var entries []string
	for _, file := range files {
		if name := className(file); name != "" {
			entries = append(entries, fmt.Sprintf(`{"base": &"RefCounted", "class": &%q, "icon": "", "is_abstract": false, `+
				`"is_tool": false, "language": &"GDScript", "path": %q}`, name, "res://"+file.Path))
		}
	}
	return []byte("list=[" + strings.Join(entries, ", ") + "]\n")
}

// runBatch runs one Godot, and returns the results that it reported and why it ended.
func runBatch(ctx context.Context, godot, project string, paths []string) (results []Result, err error) {
	if err := os.WriteFile(filepath.Join(project, ".programs"), []byte(strings.Join(paths, "\n")), 0o600); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := exec.CommandContext(ctx, godot, "--headless", "--path", project, "--quit-after", "1", "--script", "res://.runner.gd")
	// On Linux this keeps its caches and settings out of the user's home.
	home := filepath.Join(project, ".home")
	cmd.Env = append(os.Environ(), "XDG_DATA_HOME="+home, "XDG_CACHE_HOME="+home, "XDG_CONFIG_HOME="+home)
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	watchdog := time.AfterFunc(programLimit, cancel)
	defer watchdog.Stop()
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, maxReportBytes)
	for err == nil && len(results) < len(paths) && lines.Scan() {
		if _, report, found := strings.Cut(lines.Text(), reportPrefix); found {
			watchdog.Reset(programLimit)
			var result Result
			result, err = parseReport(report)
			results = append(results, result)
		}
	}
	cancel()
	ended := cmd.Wait()
	if err != nil {
		return nil, err
	}
	return results, cmp.Or(lines.Err(), ended, errors.New("it quit"))
}

func parseReport(line string) (Result, error) {
	var report struct {
		Compiled             bool   `json:"compiled"`
		Printed              string `json:"printed"`
		Failure              string `json:"failure"`
		PrintedBeforeFailure int    `json:"printed_before_failure"`
	}
	if err := json.Unmarshal([]byte(line), &report); err != nil {
		return Result{}, err
	}
	printed, printedErr := hex.DecodeString(report.Printed)
	failure, failureErr := hex.DecodeString(report.Failure)
	result := Result{Compiled: report.Compiled, Printed: string(printed), Failure: string(failure)}
	result.PrintedBeforeFailure = report.PrintedBeforeFailure
	return result, cmp.Or(printedErr, failureErr)
}
