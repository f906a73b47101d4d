package dial

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/salient-net/salient/core/client"
)

const frozenKey = "testdata/version1.key"

func readFrozenKey(t testing.TB) []byte {
	text, err := os.ReadFile(frozenKey)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// The secret is that of the first test vector of RFC 8032, and the identity starts the SHA-256 of its public key.
func TestTheFrozenKeyKeepsItsIdentityHoweverAnEditorSavesIt(t *testing.T) {
	text := readFrozenKey(t)
	for _, saved := range [][]byte{text, append([]byte("\xef\xbb\xbf"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...)} {
		key, err := parseKey(frozenKey, saved)
		if want := "key:21fe31dfa154a261626bf854046fd227"; err != nil || key.Identity() != want || fmt.Sprint(key) != want {
			t.Errorf("got %v: %v", key, err)
		}
	}
}

func TestProgramsThatStartTogetherMakeOnePrivateKey(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "player.key")
	var keys [8]client.Key
	var loading sync.WaitGroup
	for i := range keys {
		loading.Go(func() { keys[i], _ = LoadKey(path) })
	}
	loading.Wait()
	kept, err := LoadKey(path)
	for _, key := range keys {
		if err != nil || key != kept {
			t.Fatalf("got %v, and later %v: %v", keys, kept, err)
		}
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the file is %v: %v", info, err)
	}
}

func TestADamagedKeyIsAnErrorThatHidesTheSecretAndLeavesTheFile(t *testing.T) {
	whole := string(readFrozenKey(t))
	path := filepath.Join(t.TempDir(), "player.key")
	for name, text := range map[string]string{
		"empty": "", "zeros": strings.Repeat("\x00", len(whole)), "cut": whole[:len(whole)-9], "huge": whole + strings.Repeat("#", maxKeyFileBytes),
		"a digit changed": strings.Replace(whole, "7f60", "7f61", 1), "newer": strings.Replace(whole, "version = 1", "version = 2", 1),
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := LoadKey(path)
		if err == nil || errors.Is(err, ErrDamagedKey) == (name == "newer") || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), "9d61b19d") {
			t.Errorf("%s: %v", name, err)
		}
		if after, _ := os.ReadFile(path); string(after) != text {
			t.Errorf("%s: the file was changed", name)
		}
	}
}

func FuzzParseKey(f *testing.F) {
	f.Add(readFrozenKey(f))
	f.Fuzz(func(t *testing.T, text []byte) {
		if key, err := parseKey("player.key", text); (err == nil) == (key == client.Key{}) {
			t.Errorf("got %v: %v", key, err)
		}
	})
}
