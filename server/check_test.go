//go:build cgo

package server

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// inFolderWith moves the test into a new folder, which is also the user's state folder.
func inFolderWith(t *testing.T, files map[string]string) {
	t.Helper()
	folder := t.TempDir()
	t.Chdir(folder)
	t.Setenv("XDG_STATE_HOME", folder)
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestACheckFailsWheneverTheStartDoes(t *testing.T) {
	udp, err := net.ListenPacket("udp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer udp.Close()
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer tcp.Close()
	inFolderWith(t, map[string]string{"file": "", "key/server.key": "oops", "token/admin.token": "oops", "bans/bans.toml": "oops"})
	cases := map[string]string{
		"--record file/m.srep":                  "--record: cannot record",
		"--record nowhere/m.srep":               "--record: cannot record",
		"--record key":                          "is a folder",
		"--state file":                          "--state: ",
		"--state file/state":                    "--state: ",
		"--state key":                           "server.key",
		"--state token":                         "admin.token",
		"--state bans":                          "bans.toml",
		"--max-players 4 --match-min-players 5": "--match-min-players is 5, and must be at most max_players",
		"--map gone.smap":                       "--map: ",
		"--map gone.smap --rotation gone.smap,too.smap":   "gone.smap",
		"--listen " + udp.LocalAddr().String():            "port in use",
		"--metrics " + tcp.Addr().String():                "--metrics: ",
		"--admin " + tcp.Addr().String():                  "--admin: ",
		"--watch-delay 1m --watch " + tcp.Addr().String(): "--watch: ",
	}
	const byTicket = "--lobby http://127.0.0.1:1 --lobby-credential secret-of-enough-length "
	cases[byTicket+"--watch 127.0.0.1:0 --watch-delay 1m"] = "--watch: players need a lobby's ticket"
	if runtime.GOOS == "linux" { // a folder in which not even root can make a file
		cases["--state /proc/self"] = "--state: "
		cases["--record /proc/self/m.srep"] = "--record: "
	}
	for args, want := range cases {
		for _, args := range []string{args + " --check", args} {
			if _, _, err := runStopped(t, nil, strings.Fields(args)...); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s: %v", args, err)
			}
		}
	}
}

func TestACheckReportsWhatAStartDoesWithout(t *testing.T) {
	inFolderWith(t, map[string]string{"broken.smap": "oops"})
	for args, want := range map[string]struct{ check, log string }{
		"--rotation courtyard,gone.smap":                 {"--rotation: map", `cannot be played" map=gone.smap`},
		"--rotation courtyard,gone.smap,broken.smap":     {"gone.smap", `cannot be played" map=broken.smap`},
		"--rotation gone.smap,courtyard --map gone.smap": {"gone.smap", "map=courtyard"},
		"--record m.srep --record-min-free-mb 100000000": {"--record: the disk is down to its floor", "recording stopped"},
	} {
		if _, _, err := runStopped(t, nil, strings.Fields(args+" --check")...); !strings.Contains(fmt.Sprint(err), want.check) {
			t.Errorf("%s --check: %v", args, err)
		}
		if _, log, err := runStopped(t, nil, strings.Fields(args)...); err != nil || !strings.Contains(log, want.log) {
			t.Errorf("%s: %v\n%s", args, err, log)
		}
	}
}

func TestTheSettingsOfARunningServerCanBeChecked(t *testing.T) {
	inFolderWith(t, nil)
	s, err := Start(Config{Listen: "127.0.0.1:0", Map: "courtyard"})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	var log strings.Builder
	err = run(t.Context(), Config{}, []string{"--check", "--map", "courtyard", "--listen", s.Addr().String(), "--voice-listen", s.VoiceAddr().String()}, nil, io.Discard, &log)
	if err != nil || !strings.Contains(log.String(), "a server is running at this address") {
		t.Errorf("%v\n%s", err, &log)
	}
}

func TestAServerForOnePlayerNeedsNoSecond(t *testing.T) {
	inFolderWith(t, nil)
	if out, _, err := runStopped(t, nil, "--check", "--max-players", "1"); err != nil || !strings.Contains(out, "min_players = 1 ") {
		t.Errorf("%v\n%s", err, out)
	}
}
