//go:build cgo && unix

package cli

import (
	"bufio"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

func TestAManifestKeepsOutBotsWithAChangedFile(t *testing.T) {
	binary := buildServer(t)
	inFolderWith(t, map[string]string{"wall.png": "opaque", "wall.png.import": "", ".hidden": ""})
	for range 2 { // the second run must not list the first's output
		if status, stdout, stderr := salient("manifest", ".", "-o", "game.manifest", "--exclude", "*.import"); status != 0 || stdout != "game.manifest: 1 files\n" {
			t.Fatal(stdout, stderr)
		}
	}
	server := exec.CommandContext(t.Context(), binary, "--listen", "127.0.0.1:0", "--map", "courtyard", "--manifest", "game.manifest", "--offer", "a,b=wall.png")
	log, err := server.StderrPipe()
	if err != nil || server.Start() != nil {
		t.Fatal("the server did not start")
	}
	defer func() { _, _ = server.Process.Signal(syscall.SIGTERM), server.Wait() }()
	first, _ := bufio.NewReader(log).ReadString('\n')
	address := regexp.MustCompile(`address=(\S+)`).FindStringSubmatch(first)
	if address == nil {
		t.Fatalf("the server said: %s", first)
	}
	bots := []string{"bots", "--server", address[1], "--count", "2", "--duration", "100ms", "--resources", "."}
	if status, stdout, stderr := salient(bots...); status != 0 || !strings.Contains(stdout, "2 of 2") {
		t.Fatal(stdout, stderr)
	}
	if err := os.WriteFile("wall.png", []byte("clear"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, `the file "wall.png" differs`, bots...)
}

func TestManifestRefusesBadInput(t *testing.T) {
	inFolderWith(t, map[string]string{"a:b": "", "keep.txt": "mine"})
	wantRefusal(t, "nowhere", "manifest", "nowhere", "-o", "m")
	wantRefusal(t, `"a:b"`, "manifest", ".", "-o", "m")
	wantRefusal(t, "no files", "manifest", ".", "-o", "m", "--exclude", "*")
	wantRefusal(t, "--exclude", "manifest", ".", "-o", "m", "--exclude", "[")
	wantRefusal(t, "not a manifest", "manifest", ".", "-o", "keep.txt", "--exclude", "a*")
	wantRefusal(t, "--resources", "bots", "--server", "127.0.0.1:0", "--resources", "nowhere")
}
