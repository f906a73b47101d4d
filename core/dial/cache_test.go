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

func path(c *MapCache, hash [32]byte) string {
	return filepath.Join(c.storage.(*folder).path, fileName(hash, mapSuffix))
}

func TestAMapIsFoundOnDiskUnlessDamaged(t *testing.T) {
	where := filepath.Join(t.TempDir(), "new földer", "maps")
	hash, _ := store(t, NewMapCache(where), 3)
	if l := NewMapCache(where).Load(hash); l == nil || l.Bounds().Max.X != 3 {
		t.Fatal("the map was not found")
	}
	other, _ := store(t, NewMapCache(where), 4)
	c := NewMapCache(where)
	if err := os.Rename(path(c, other), path(c, hash)); err != nil {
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
	foreign := filepath.Join(c.storage.(*folder).path, "mine.smap")
	if err := os.WriteFile(foreign, make([]byte, 9999), 0o600); err != nil {
		t.Fatal(err)
	}
	first, size := store(t, c, 1)
	second, _ := store(t, c, 2)
	for i, path := range []string{foreign, path(c, first), path(c, second)} {
		if err := os.Chtimes(path, time.Time{}, time.Unix(int64(1000+i), 0)); err != nil {
			t.Fatal(err)
		}
	}
	c.storage.(*folder).limitBytes = int64(2*size) + growthBytes
	c.Load(first)
	third, _ := store(t, c, 3)
	for path, want := range map[string]bool{foreign: true, path(c, first): true, path(c, second): false, path(c, third): true} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: %v", filepath.Base(path), err)
		}
	}
}

func TestPartsGrowWithoutGapsAndGoWhenTheWholeComes(t *testing.T) {
	for _, c := range []*MapCache{NewMapCache(""), NewMapCache(t.TempDir())} {
		whole := []byte("whole")
		hash := sha256.Sum256(whole)
		for _, step := range []struct {
			offset     int
			data, want string
		}{{3, "gap", ""}, {0, "abc", "abc"}, {3, "de", "abcde"}, {9, "gap", "abcde"}, {4, "ef", "abcdef"}, {0, "z", "z"}} {
			c.StorePart(hash, step.offset, []byte(step.data))
			if string(c.LoadPart(hash)) != step.want {
				t.Errorf("%T after %+v: %q", c.storage, step, c.LoadPart(hash))
			}
		}
		c.StoreBlob(hash, whole)
		if got, ok := c.LoadBlob(hash); !ok || string(got) != "whole" || len(c.LoadPart(hash)) != 0 {
			t.Errorf("%T: %q, and the part %q", c.storage, got, c.LoadPart(hash))
		}
	}
}

func TestACacheWithNoFolderForgetsTheLongestUnused(t *testing.T) {
	c := NewMapCache("")
	c.storage.(*memory).limitBytes = 2
	hash := func(name string) [32]byte { return sha256.Sum256([]byte(name)) }
	for _, name := range []string{"a", "b", "c"} {
		c.LoadBlob(hash("a"))
		c.StoreBlob(hash(name), []byte(name))
	}
	for name, want := range map[string]bool{"a": true, "b": false, "c": true} {
		if _, ok := c.LoadBlob(hash(name)); ok != want {
			t.Errorf("%s: %v", name, ok)
		}
	}
}
