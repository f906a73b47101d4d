//go:build cgo && unix

package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	_ "github.com/salient-net/salient/server" // so that a change to the server runs these tests again
)

// These tests run the tools beside the real server binary.

// serverPath is built at most once, in a folder that goes when the tests end.
var serverPath string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "salient-server")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	serverPath = filepath.Join(folder, "salient-server")
	m.Run()
}

// buildServer also gives the test a state folder of its own.
func buildServer(t *testing.T) string {
	t.Helper()
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	if _, err := os.Stat(serverPath); err != nil {
		if out, err := exec.Command("go", "build", "-o", serverPath, "../../server/cmd/salient-server").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	return serverPath
}

func TestBakeServeAndFight(t *testing.T) {
	folder := t.TempDir()
	source := filepath.Join(folder, "yard.obj")
	baked := filepath.Join(folder, "yard.smap")
	if err := os.WriteFile(source, []byte("v -15 0 -15\nv -15 0 15\nv 15 0 15\nv 15 0 -15\nf 1 2 3 4\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var stdout, stderr bytes.Buffer
	if run(nil, []string{"bake", source, "-o", baked}, console{&stdout, &stderr}) != 0 {
		t.Fatal(stderr.String())
	}

	server := exec.CommandContext(t.Context(), buildServer(t), "--listen", "127.0.0.1:0", "--map", baked, "--max-players", "12")
	log, err := server.StderrPipe()
	if err != nil || server.Start() != nil {
		t.Fatal("the server did not start")
	}
	first, _ := bufio.NewReader(log).ReadString('\n')
	address := regexp.MustCompile(`msg=listening address=(\S+) map=yard`).FindStringSubmatch(first)
	if address == nil {
		t.Fatalf("the server said: %s", first)
	}

	stdout.Reset()
	args := []string{"bots", "--server", address[1], "--count", "13", "--duration", "4s", "--latency", "40ms", "--loss", "0.01", "--json"}
	var report map[string]any
	if status := run(nil, args, console{&stdout, &stderr}); status != 0 || json.Unmarshal(stdout.Bytes(), &report) != nil {
		t.Fatalf("status %d\n%s\n%s", status, &stdout, &stderr)
	}
	for _, key := range strings.Fields(`down_kbps_mean down_kbps_max up_kbps_mean entities_mean bytes_per_moving_entity
		corrections predicted_ticks shots hits_seen hits_confirmed kills`) {
		if value, _ := report[key].(float64); value <= 0 {
			t.Errorf("%s is %v", key, report[key])
		}
	}
	if report["connected"] != 12.0 || report["endings"].(map[string]any)["server full: all 12 slots are taken"] != 1.0 {
		t.Errorf("report: %s", &stdout)
	}
	if err := server.Process.Signal(syscall.SIGTERM); err != nil || server.Wait() != nil {
		t.Errorf("the server ended with %v", server.ProcessState)
	}
}

func TestTheServerRefusesBadInputInOneLine(t *testing.T) {
	taken, err := net.ListenPacket("udp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	broken := filepath.Join(t.TempDir(), "broken.smap")
	if err := os.WriteFile(broken, []byte("\x10\x00\x00\x00SMAP and then it ends"), 0o600); err != nil {
		t.Fatal(err)
	}
	rules := filepath.Join(t.TempDir(), "rüles.toml")
	if err := os.WriteFile(rules, []byte("[body]\nhealth = 0"), 0o600); err != nil {
		t.Fatal(err)
	}
	settings := filepath.Join(t.TempDir(), "s.toml")
	if err := os.WriteFile(settings, []byte("\nrotation = ['courtyard', 'gone.smap']"), 0o600); err != nil {
		t.Fatal(err)
	}
	takenTCP, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer takenTCP.Close()
	binary := buildServer(t)
	for want, args := range map[string][]string{
		"port in use":                     {"--listen", taken.LocalAddr().String()},
		"rüles.toml:2: body.health is 0":  {"--rules", rules},
		"in brackets":                     {"--listen", "::1:0"},
		"bad port":                        {"--listen", "127.0.0.1:99999"},
		"broken.smap":                     {"--map", broken},
		"courtyard":                       {"--map", "vally"},
		"unknown flag --colour":           {"--colour"},
		"rüles.toml:1: a manifest starts": {"--manifest", rules},
		"--manifest is empty":             {"--manifest", ""},
		"write NAME=FILE":                 {"--offer", rules},
		"a blob's name is empty":          {"--offer", "=" + rules},
		"s.toml:2: rotation: map ":        {"--config", settings, "--check"},
		"--listen: listen on":             {"--listen", taken.LocalAddr().String()},
		"--metrics: listen tcp":           {"--metrics", takenTCP.Addr().String()},
		"--watch: cannot listen":          {"--watch", takenTCP.Addr().String(), "--watch-delay", "1m"},
		"--state: ":                       {"--state", rules},
		"--record: ":                      {"--record", filepath.Join(rules, "m.replay")},
		"--max-players is 0":              {"--max-players", "0"},
	} {
		out, err := exec.CommandContext(t.Context(), binary, append([]string{"--listen", "127.0.0.1:0"}, args...)...).CombinedOutput()
		if err == nil || !strings.Contains(string(out), want) || strings.Count(string(out), "\n") != 1 {
			t.Errorf("%v gave %v and:\n%s", args, err, out)
		}
	}
}

func TestBotsRefuseBadInputInOneLine(t *testing.T) {
	silent, err := net.ListenPacket("udp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	for want, args := range map[string][]string{
		"no answer": {}, "--count is 0": {"--count", "0"}, "--duration": {"--duration", "30"}, "oss": {"--loss", "2"},
		"in brackets": {"--server", "::1:1"}, "HOST:PORT": {"--server", "127.0.0.1"},
	} {
		var stdout, stderr bytes.Buffer
		status := run(nil, append([]string{"bots", "--json", "--server", silent.LocalAddr().String()}, args...), console{&stdout, &stderr})
		if status == 0 || stdout.Len() != 0 || !strings.Contains(stderr.String(), want) || strings.Count(stderr.String(), "\n") != 1 {
			t.Errorf("%v gave status %d and:\n%s%s", args, status, &stdout, &stderr)
		}
	}
}
