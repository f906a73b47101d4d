//go:build cgo && unix

package endtoend

import (
	"encoding/json"
	"fmt"
	"syscall"
	"testing"
)

// The second server's match needs every bot to begin, and each bot stays until it has seen that match end.
func TestBotsComeBackAfterARestart(t *testing.T) {
	t.Parallel()
	count := 12
	if *full {
		count = 128
	}
	for _, way := range []string{"server", "lobby"} {
		t.Run("by the "+way, func(t *testing.T) {
			if !*full {
				t.Parallel()
			}
			state, s := t.TempDir(), (*site)(nil)
			if way == "lobby" {
				s = newSite(t, sqlite)
			}
			serve := func(flags ...string) *process {
				flags = append(flags, "--match-warmup-s=0", "--match-results-s=5", fmt.Sprint("--match-min-players=", count))
				if s != nil {
					return s.startServer(flags...).process
				}
				return start(t, "salient-server", append(flags, "--map=courtyard", "--admin=off", "--state", state)...)
			}
			first := serve("--listen=127.0.0.1:0", "--match-length-s=600")
			address := first.log.await(t, `msg=listening address=(\S+) `)
			args := []string{"--server", address}
			if s != nil {
				args = []string{"--lobby", s.proxy.URL, "--party=3"}
			}
			bots := start(t, "salient", append([]string{"bots", "--json", "--until-end", fmt.Sprint("--count=", count)}, args...)...)
			bots.log.await(t, fmt.Sprintf("%d of %[1]d bots joined", count))

			check(t, first.cmd.Process.Signal(syscall.SIGTERM))
			first.status(t, testTimeout)
			serve("--listen", address, "--match-length-s=1")

			var r struct {
				report
				Reconnects map[string]int
			}
			bots.status(t, testTimeout)
			check(t, json.Unmarshal([]byte(bots.out.text()), &r))
			if r.Finished != count || r.Reconnects["the server is shutting down"] != count {
				t.Errorf("the bots report %s", bots.out.text())
			}
			// The last parties to come back to a full server may fit neither team.
			if r.Lobby.SplitParties != 0 && !*full {
				t.Errorf("%d parties were split", r.Lobby.SplitParties)
			}
		})
	}
}
