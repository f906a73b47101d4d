package gamefolder

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/script"
)

func folderOf(t *testing.T, names ...string) string {
	t.Helper()
	folder := t.TempDir()
	for _, name := range names {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func link(t *testing.T, target, folder, name string) {
	t.Helper()
	if err := os.Symlink(target, filepath.Join(folder, name)); err != nil {
		t.Fatal(err)
	}
}

func TestAGodotProjectGivesTheScriptsThatGodotSees(t *testing.T) {
	folder := folderOf(t, "b.gd", "b.gd.uid", "a/ü ber.gd", "addons/mine/c.gd", "addons/salient/net.gd", "client/addons/salient/net.gd",
		".godot/d.gd", ".#b.gd", "old/.gdignore", "old/deep/e.gd", ".gdignore", ".data/real.gd")
	link(t, ".data/real.gd", folder, "linked.gd")
	link(t, ".", folder, "loop")
	files, err := ReadScripts(folder)
	var got []string
	for _, f := range files {
		got = append(got, f.Path+"="+string(f.Source))
	}
	want := []string{"a/ü ber.gd=a/ü ber.gd", "addons/mine/c.gd=addons/mine/c.gd", "b.gd=b.gd", "linked.gd=.data/real.gd"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%q, %v", got, err)
	}
}

func TestALinkOutOfTheFolderIsRefused(t *testing.T) {
	outer := folderOf(t, "secret", "game/a.gd")
	folder := filepath.Join(outer, "game")
	link(t, "../secret", folder, "b.gd")
	if _, err := ReadScripts(folder); err == nil || !strings.Contains(err.Error(), "b.gd: ") || !strings.Contains(err.Error(), "within the game's folder") {
		t.Error(err)
	}
}

func TestAHugeScriptIsReadOnlyAsFarAsShowsThatItIsTooLarge(t *testing.T) {
	folder := folderOf(t, "huge.gd")
	if err := os.Truncate(filepath.Join(folder, "huge.gd"), 1<<30); err != nil {
		t.Fatal(err)
	}
	if files, err := ReadScripts(folder); err != nil || len(files[0].Source) != script.MaxFileBytes+1 {
		t.Error(err)
	}
}

func TestFoldersBeyondTheDepthAreRefused(t *testing.T) {
	if _, err := List(folderOf(t, strings.Repeat("a/", MaxDepth+1)+"b.gd")); err == nil || !strings.Contains(err.Error(), IgnoreFile) {
		t.Error(err)
	}
}

func TestMapsAreNamedAfterTheirFiles(t *testing.T) {
	found, err := Maps(folderOf(t, "maps/b.smap", "maps/a.v2.smap", "maps/a.tscn", "maps/._b.smap", "c.smap"))
	if names := slices.Sorted(maps.Keys(found)); err != nil || !slices.Equal(names, []string{"a.v2", "b"}) {
		t.Error(names, err)
	}
}

func TestAMisnamedFileIsAFaultOnlyInPlaceOfTheRealOne(t *testing.T) {
	if err := CheckNames(folderOf(t, "rules.toml", "rules.toml.txt", "arena.rules.toml", "notes.txt")); err != nil {
		t.Error(err)
	}
	err := CheckNames(folderOf(t, "rules.toml", "Server.TOML"))
	if err == nil || !strings.HasSuffix(err.Error(), "Server.TOML: rename this file to server.toml") {
		t.Errorf("got %v", err)
	}
}
