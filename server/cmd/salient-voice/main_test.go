//go:build cgo

package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/server"
)

const credential = "a-credential-of-32-bytes-or-so!!"

func get(t *testing.T, url string) string {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func TestTwoServersGetRoomsWithACredentialFileSavedOnWindows(t *testing.T) {
	file := filepath.Join(t.TempDir(), "credential")
	if err := os.WriteFile(file, []byte("\ufeff"+credential+"\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	log, logged := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- run(ctx, []string{"--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0", "--credential-file", file}, io.Discard, logged)
		logged.Close()
	}()
	var addresses []string
	for lines := bufio.NewScanner(log); len(addresses) < 2 && lines.Scan(); {
		addresses = append(addresses, regexp.MustCompile(`127\.0\.0\.1:\d+`).FindAllString(lines.Text(), 1)...)
	}
	if len(addresses) < 2 {
		t.Fatal(<-ended)
	}
	go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the relay

	for _, settings := range []server.VoiceSettings{{Relay: addresses[0], Credential: credential}, {Relay: addresses[0], CredentialFile: file}} {
		s, err := server.Start(server.Config{Listen: "127.0.0.1:0", Map: "courtyard", Voice: settings})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
	}
	base := "http://" + addresses[1]
	for began := time.Now(); !strings.Contains(get(t, base+"/metrics"), "salient_voice_rooms 2\n"); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > time.Minute { // the deadline only keeps a failure from hanging
			t.Fatal("the servers have no rooms")
		}
	}
	if got := get(t, base+"/healthz") + get(t, base+"/livez"); got != "ok\nok\n" {
		t.Errorf("the checks say %q", got)
	}
	stop()
	if err := <-ended; err != nil {
		t.Error(err)
	}
}

func TestBadFlagsAreRefusedWithTheirCause(t *testing.T) {
	for want, args := range map[string][]string{
		"give either":       {},
		"the credential":    {"--credential", "short"},
		"--credential-file": {"--credential-file", "no-such-file"},
		"together at most":  {"--credential", credential, "--max-clients", "5000"},
		"--listen":          {"--credential", credential, "--listen", "8777"},
	} {
		if err := run(t.Context(), args, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v", args, err)
		}
	}
}
