//go:build linux && cgo

package release

import (
	"debug/buildinfo"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

const target = runtime.GOOS + "-" + runtime.GOARCH

var programs = []string{"salient", "salient-lobby", "salient-server", "salient-voice"}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, folder, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = folder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s%s", program, args, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func TestTheArchiveHasAllThatAHostNeeds(t *testing.T) {
	root, err := filepath.Abs("../../../..")
	check(t, err)
	// Go's test cache watches only the files that the test itself opens.
	for _, folder := range []string{"core", "server", "tools"} {
		check(t, filepath.WalkDir(filepath.Join(root, folder), func(path string, _ fs.DirEntry, err error) error {
			_, _ = os.Stat(path)
			return err
		}))
	}
	scripts := filepath.Join(root, "tools/scripts")
	work := filepath.Join(t.TempDir(), "my sërver")
	archive := run(t, root, scripts+"/for-target", target, scripts+"/package-programs", work)
	name := regexp.MustCompile(`^(salient-(\d+\.\d+\.\d+\S*)-` + target + `)\.tar\.gz$`).FindStringSubmatch(archive)
	if name == nil {
		t.Fatalf("the archive is named %q", archive)
	}
	folder, release := filepath.Join(work, name[1]), name[2]
	read := func(file string) string {
		content, err := os.ReadFile(filepath.Join(folder, file))
		check(t, err)
		return string(content)
	}

	files := strings.Fields(strings.ReplaceAll(run(t, work, "tar", "-xvzf", archive), name[1]+"/", ""))
	want := slices.Concat(programs, []string{
		"LICENSE", "LICENSES.txt", "README.txt", "monitoring/", "monitoring/alerts.yaml", "monitoring/dashboard.json",
		"salient-server@.service", "salient-voice.service",
	})
	slices.Sort(want)
	if !slices.Equal(files, want) {
		t.Errorf("the archive has %q, want %q", files, want)
	}
	if readme := read("README.txt"); !regexp.MustCompile(`need glibc 2\.\d+`).MatchString(readme) {
		t.Errorf("the README names no glibc:\n%s", readme)
	}

	var linked []string
	for _, program := range programs {
		line := run(t, work, filepath.Join(folder, program), "--version")
		ending := fmt.Sprintf("%s/%s, protocol %d, simulation %d)", runtime.GOOS, runtime.GOARCH, wire.Protocol, sim.Version)
		if !strings.HasPrefix(line, program+" "+release+" (") || !strings.HasSuffix(line, ending) {
			t.Errorf("%s --version printed %q", program, line)
		}
		build, err := buildinfo.ReadFile(filepath.Join(folder, program))
		check(t, err)
		for _, module := range build.Deps {
			linked = append(linked, module.Path+" "+module.Version)
		}
	}
	checkLicences(t, read("LICENSES.txt"), append(linked, "Salient", "ENet", "Go"))

	t.Run("its images", func(t *testing.T) {
		t.Parallel()
		checkImages(t, scripts, filepath.Join(work, archive))
	})
	t.Run("its dashboard and alerts", func(t *testing.T) {
		t.Parallel()
		checkMonitoring(t, root, folder)
	})
}

// checkImages expects the same bytes from two runs, and a match from their files.
func checkImages(t *testing.T, scripts, archive string) {
	work := filepath.Dir(archive)
	build := func() string {
		images := run(t, work, scripts+"/for-target", target, scripts+"/package-images", archive)
		return run(t, work, "sha256sum", strings.Fields(images)...)
	}
	if first, second := build(), build(); first != second {
		t.Errorf("two runs gave:\n%s\n%s", first, second)
	}
	run(t, t.TempDir(), scripts+"/check-images", strings.TrimSuffix(archive, ".tar.gz"), "4")
}

// checkLicences expects a section for each linked module, and no others except for their subfolders.
func checkLicences(t *testing.T, text string, linked []string) {
	t.Helper()
	for _, part := range linked {
		if !strings.Contains(text, "==== "+part+" ====\n") {
			t.Errorf("%s has no licence", part)
		}
	}
	for _, section := range regexp.MustCompile(`(?m)^==== (\S+).* ====$`).FindAllStringSubmatch(text, -1) {
		if !slices.ContainsFunc(linked, func(part string) bool { return strings.HasPrefix(section[1]+"/", strings.Fields(part)[0]+"/") }) {
			t.Errorf("%s has a licence, and is not linked", section[1])
		}
	}
}
