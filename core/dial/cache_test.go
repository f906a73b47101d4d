package dial

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/salient-net/salient/core/internal/scene"
)

func store(t *testing.T, c *MapCache, half float32) (hash [32]byte, bytes int) {
	var s scene.Scene
	s.Floor(half, half)
	l := s.Bake(t)
	file := l.Encode()
	c.Store(sha256.Sum256(file), file, l)
	return sha256.Sum256(file), len(file)
}

func TestAMapIsFoundOnDiskUnlessDamaged(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new földer", "maps")
	hash, _ := store(t, NewMapCache(folder), 3)
	if l := NewMapCache(folder).Load(hash); l == nil || l.Bounds().Max.X != 3 {
		t.Fatal("the map was not found")
	}
	other, _ := store(t, NewMapCache(folder), 4)
	c := NewMapCache(folder)
	if err := os.Rename(c.path(other), c.path(hash)); err != nil {
		t.Fatal(err)
	}
	if c.Load(hash) != nil || c.Load(other) != nil {
		t.Error("a wrong or missing file loaded")
	}
}

func TestAFolderThatCannotBeWrittenStillCachesInMemory(t *testing.T) {
	c := NewMapCache(filepath.Join(os.DevNull, "maps"))
	if hash, _ := store(t, c, 3); c.Load(hash) == nil {
		t.Error("the map was lost")
	}
}

func TestTheMapsLongestUnusedMakeRoom(t *testing.T) {
	c := NewMapCache(t.TempDir())
	foreign := filepath.Join(c.folder, "mine.smap")
	if err := os.WriteFile(foreign, make([]byte, 9999), 0o600); err != nil {
		t.Fatal(err)
	}
	first, size := store(t, c, 1)
	second, _ := store(t, c, 2)
	for i, path := range []string{foreign, c.path(first), c.path(second)} {
		if err := os.Chtimes(path, time.Time{}, time.Unix(int64(1000+i), 0)); err != nil {
			t.Fatal(err)
		}
	}
	c.limitBytes = int64(2 * size)
	c.Load(first)
	third, _ := store(t, c, 3)
	for path, want := range map[string]bool{foreign: true, c.path(first): true, c.path(second): false, c.path(third): true} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: %v", filepath.Base(path), err)
		}
	}
}
