package keyring

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
)

// quit releases a ring's locks, as the end of its process would.
func (r *Ring) quit() {
	for _, s := range r.slots {
		s.lock.Close()
	}
}

func window(t *testing.T, folder string) *Ring {
	r := New(folder)
	t.Cleanup(r.quit)
	return r
}

func borrow(t *testing.T, r *Ring) client.Key {
	t.Helper()
	key, err := r.Borrow()
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func TestEachWindowAndEachClientIsItsOwnPlayerAndStaysThatPlayer(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "keys")
	first, second := window(t, folder), window(t, folder)
	shown, err := first.Peek()
	keys := []client.Key{borrow(t, first), borrow(t, second), borrow(t, first)}
	if err != nil || shown != keys[0] || keys[0] == keys[1] || keys[0] == keys[2] || keys[1] == keys[2] {
		t.Fatalf("%v was shown, and %v were lent: %v", shown, keys, err)
	}
	first.quit()
	second.Return(keys[1])
	if next := borrow(t, second); next != keys[1] {
		t.Errorf("the second window's next scene is %v, not %v", next, keys[1])
	}
	if restarted := borrow(t, window(t, folder)); restarted != keys[0] {
		t.Errorf("the restarted game is %v, not %v", restarted, keys[0])
	}
}

func TestADamagedKeyIsReportedAndKeptBeforeAnotherIsMade(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "1.key")
	for name, content := range map[string]string{path: "secret = 'ab'", path + ".old-1": "earlier"} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	r := window(t, folder)
	if _, err := r.Peek(); !errors.Is(err, dial.ErrDamagedKey) {
		t.Errorf("peeking gave %v", err)
	}
	if _, err := r.Borrow(); !errors.Is(err, dial.ErrDamagedKey) || !strings.Contains(err.Error(), "1.key.old-2") {
		t.Errorf("borrowing gave %v", err)
	}
	borrow(t, r)
	if kept, _ := os.ReadFile(path + ".old-2"); string(kept) != "secret = 'ab'" {
		t.Errorf("%q is kept", kept)
	}
}

func TestANewerGamesKeyIsLeftAloneAndAFolderThatCannotBeMadeLosesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "1.key")
	if err := os.WriteFile(path, []byte("version = 2"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := window(t, filepath.Dir(path)).Borrow()
	if _, missing := os.Stat(path); err == nil || errors.Is(err, ErrNotKept) || missing != nil {
		t.Errorf("got %v, and %v for the file", err, missing)
	}
	if _, err := window(t, filepath.Join(path, "keys")).Borrow(); !errors.Is(err, ErrNotKept) {
		t.Errorf("got %v", err)
	}
}
