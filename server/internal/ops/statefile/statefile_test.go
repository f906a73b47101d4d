package statefile

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// The sample holds the first private key of RFC 7748, section 6.1.
func TestTheFrozenKeyOpens(t *testing.T) {
	key, err := Key("testdata")
	if err != nil || key.Public().String() != "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a" {
		t.Errorf("%v, %v", key, err)
	}
}

func TestWhatPowerShellRedirectsIntoAFileIsRead(t *testing.T) {
	const token = "0123456789abcdef"
	folder := t.TempDir()
	saved := "\xff\xfe" + strings.Join(strings.Split(token+"\r\n", ""), "\x00") + "\x00"
	if err := Replace(filepath.Join(folder, "admin.token"), []byte(saved)); err != nil {
		t.Fatal(err)
	}
	if got, err := Token(folder); got != token {
		t.Errorf("%q: %v", got, err)
	}
}

func TestACertificateThatWindowsExportedAsDERIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lobby.CER")
	if err := Replace(path, []byte("\x30\x82\x01\x00")); err != nil {
		t.Fatal(err)
	}
	if _, err := Certificates(path); err == nil || !strings.Contains(err.Error(), "lobby.CER is not PEM") {
		t.Error(err)
	}
}

func TestAPEMFileOverTheLimitIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lobby.pem")
	if err := Replace(path, []byte("-----BEGIN "+strings.Repeat("A", maxPEMBytes))); err != nil {
		t.Fatal(err)
	}
	if _, err := Certificates(path); err == nil || !strings.Contains(err.Error(), "lobby.pem is over the limit of 1048576 bytes") {
		t.Error(err)
	}
}

func TestServersThatStartTogetherGetOneKeyAndOneToken(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new", "state")
	var got [8]string
	var group sync.WaitGroup
	for i := range got {
		group.Go(func() {
			key, err := Key(folder)
			token, err2 := Token(folder)
			got[i] = key.Secret() + token
			if err != nil || err2 != nil {
				t.Error(err, err2)
			}
		})
	}
	group.Wait()
	for _, each := range got {
		if each != got[0] {
			t.Fatal("they differ")
		}
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, _ := entry.Info(); len(entries) != 3 || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s, one of %d, has the mode %v", entry.Name(), len(entries), info.Mode())
		}
	}
}

func TestADamagedSecretIsNamedKeptAndNotShown(t *testing.T) {
	secret := strings.Repeat("5e", 32)
	for text, want := range map[string]string{
		"": "not a server key", secret: "not a server key", "salient-key 1\n" + secret[:60]: "not a server key",
		"salient-key " + secret: "not a server key", "salient-key 2\n" + secret: "has version 2", secret + "\xff": "not UTF-8",
		strings.Repeat(secret, 100): "over the limit",
	} {
		folder := t.TempDir()
		path := filepath.Join(folder, "server.key")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Key(folder)
		kept, _ := os.ReadFile(path)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), "5e5e") || string(kept) != text {
			t.Errorf("%.80q gave %v", text, err)
		}
	}
	folder := t.TempDir()
	if err := Replace(filepath.Join(folder, "admin.token"), []byte("\n")); err != nil {
		t.Fatal(err)
	}
	if _, err := Token(folder); err == nil {
		t.Error("an empty token was accepted")
	}
}
