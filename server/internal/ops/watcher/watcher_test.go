package watcher

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(text), 0o600))
}

// watch returns a function that waits for a report at which a file has some text.
func watch(t *testing.T, folder, path string, files ...string) (await func(text string)) {
	t.Parallel()
	w, err := New(folder, func() []string { return files })
	check(t, err)
	t.Cleanup(w.Close)
	seen := make(chan string, 100)
	go w.Run(func() {
		text, _ := os.ReadFile(path)
		seen <- string(text)
	}, func(err error) { seen <- err.Error() })
	return func(text string) {
		t.Helper()
		select {
		case got := <-seen:
			if got != text {
				t.Fatalf("the file had %q when a save was reported, want %q", got, text)
			}
		case <-time.After(time.Minute):
			t.Fatal("no save was reported")
		}
	}
}

func TestEachSaveByRenamingIsReported(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a.gd")
	await := watch(t, folder, path)
	for _, text := range []string{"first", "second"} {
		write(t, path+".tmp", text)
		check(t, os.Rename(path+".tmp", path))
		await(text)
	}
}

func TestAFileThatIsTruncatedIsGivenTimeToBeWritten(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a.gd")
	await := watch(t, folder, path)
	write(t, path, "")
	time.Sleep(quietTime * 3 / 2)
	write(t, path, "whole")
	await("whole")
}

func TestAFolderThatIsMadeLaterIsWatched(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "new", "deep", "a.gd")
	await := watch(t, folder, path)
	for _, text := range []string{"first", "second"} {
		write(t, path, text)
		await(text)
	}
	check(t, os.Rename(filepath.Join(folder, "new"), filepath.Join(t.TempDir(), "gone")))
	await("")
}

func TestAFileIsWatchedWithNoFolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rules.toml")
	await := watch(t, "", path, path)
	write(t, path, "new")
	await("new")
}
