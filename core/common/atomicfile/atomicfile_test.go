package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestAFileIsReplacedWholeOrNotAtAll(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "file")
	expect := func(want string) {
		t.Helper()
		got, err := os.ReadFile(path)
		entries, _ := os.ReadDir(folder)
		if string(got) != want || len(entries) != 1 {
			t.Fatalf("read %q, %v among %d files; want %q alone", got, err, len(entries), want)
		}
	}
	if err := WriteUnsynced(path, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	err := Fill(path, 0o600, func(file *os.File) error {
		_, err := file.WriteString("half")
		return errors.Join(err, io.ErrUnexpectedEOF)
	})
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("the failure was reported as %v", err)
	}
	expect("old")
	if err := Write(path, []byte("new"), 0o600); err != nil {
		t.Fatal(err)
	}
	expect("new")
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("a private file has the mode %v", info.Mode())
	}
}
