package studio

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game"
)

const checkout = "../../.."

func TestEveryFoldersNameGivesAGameAndAModuleThatWork(t *testing.T) {
	for folder, want := range map[string]string{
		"acme": "acme", "My Game": "my_game", "Bob's Gäme (2)": "bobs_game_2", "Bob's Ga\u0308me (2)": "bobs_game_2",
		"2084": "game_2084", "CON": "game_con", "v2": "game_v2", "-go.mod.": "go_mod", "two\nlines": "two_lines",
		"ゲーム": "", "Игра": "", strings.Repeat("long ", 20): "long_long_long_long_long_long_lo",
	} {
		names := namesFor(folder)
		if want != "" && names.Game != want || game.New(names.Game).Err() != nil {
			t.Errorf("%q gives the game %q, want %q: %v", folder, names.Game, want, game.New(names.Game).Err())
		}
		m := &Module{Dir: t.TempDir()}
		if _, err := m.goTool(t.Context(), nil, "mod", "init", names.Module); err != nil {
			t.Error(err)
		}
	}
	if namesFor("ゲーム").Game == namesFor("Игра").Game {
		t.Error("two games have one name")
	}
	if title := namesFor(`ゲーム "A\B"`).GodotTitle(); title != `"ゲーム \"A\\B\""` {
		t.Errorf("Godot gets the title %s", title)
	}
}

func TestAFolderThatHoldsAnythingIsLeftAsItIs(t *testing.T) {
	folder := t.TempDir()
	notes := filepath.Join(folder, ".notes")
	if err := os.WriteFile(notes, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{folder: "is not empty, as it has .notes", notes: "not a directory"} {
		if _, err := New(t.Context(), path, Options{Source: Source{Place: checkout}}, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", path, err)
		}
	}
	entries, _ := os.ReadDir(folder)
	if text, _ := os.ReadFile(notes); len(entries) != 1 || string(text) != "mine" {
		t.Errorf("the folder has %v", entries)
	}
}

func TestANewModuleThatFailsLeavesNothing(t *testing.T) {
	nowhere := "file://" + filepath.ToSlash(filepath.Join(t.TempDir(), "none.git"))
	for want, options := range map[string]Options{
		"is not a checkout":     {Source: Source{Place: t.TempDir()}},
		"needs a git URL":       {Source: Source{Place: checkout, Revision: "v1"}},
		"has a password":        {Source: Source{Place: "https://ann:secret@localhost/salient.git"}},
		"cannot be shown":       {Source: Source{Place: "file:///a\nreplace b"}},
		"none.git":              {Source: Source{Place: nowhere}},
		"malformed module path": {Source: Source{Place: checkout}, Path: "a b"},
		`the example "grapple"`: {Source: Source{Place: checkout}, Examples: []string{"grapple"}},
	} {
		parent := t.TempDir()
		repository := filepath.Join(parent, "repository")
		if err := os.MkdirAll(filepath.Join(repository, ".git"), 0o700); err != nil {
			t.Fatal(err)
		}
		for _, folder := range []string{filepath.Join(parent, "new"), repository} {
			if _, err := New(t.Context(), folder, options, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
		left, _ := filepath.Glob(filepath.Join(parent, "*", "*"))
		if _, err := os.Stat(filepath.Join(parent, "new")); err == nil || len(left) != 1 {
			t.Errorf("%q left %v", want, left)
		}
	}
}

func TestAModuleSaysWhenItsCheckoutHasMovedAndTakesAnother(t *testing.T) {
	m, err := New(t.Context(), t.TempDir(), Options{Source: Source{Place: checkout}}, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	if folder, ok := Find(filepath.Join(m.Dir, "mechanics", "dash")); !ok || folder != m.Dir {
		t.Errorf("found %q", folder)
	}
	if _, err := m.goTool(t.Context(), nil, "mod", "edit", "-replace="+salientPath+"=../gone"); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), m.Dir, io.Discard); err == nil || !strings.Contains(err.Error(), "gone, which is not a checkout of it: give --source") {
		t.Errorf("got %v", err)
	}

	before, _ := os.ReadFile(filepath.Join(m.Dir, "go.mod"))
	err = ChangeSource(t.Context(), m.Dir, Source{Place: "file://" + filepath.ToSlash(t.TempDir())}, io.Discard)
	if after, _ := os.ReadFile(filepath.Join(m.Dir, "go.mod")); err == nil || string(after) != string(before) {
		t.Errorf("a source that is no repository gave %v, and the go.mod:\n%s", err, after)
	}
	if err := ChangeSource(t.Context(), m.Dir, Source{Place: checkout}, io.Discard); err != nil {
		t.Fatal(err)
	}
	if again, err := Open(t.Context(), m.Dir, io.Discard); err != nil || again.Source != m.Source {
		t.Errorf("got %v", err)
	}
}

func TestOutsideACheckoutTheSourceMustBeGiven(t *testing.T) {
	want, _ := filepath.Abs(checkout)
	if found, err := NearbyCheckout(); err != nil || found != want {
		t.Errorf("found %q: %v", found, err)
	}
	t.Chdir(t.TempDir())
	if _, err := NearbyCheckout(); err == nil || !strings.Contains(err.Error(), "give --source") {
		t.Errorf("got %v", err)
	}
	if _, err := Open(t.Context(), ".", io.Discard); err == nil || !strings.Contains(err.Error(), "has no go.mod") {
		t.Errorf("got %v", err)
	}
}
