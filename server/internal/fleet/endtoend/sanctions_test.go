//go:build cgo && unix

package endtoend

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/match"
)

// operate runs one of the lobby's commands.
func (s *site) operate(args ...string) {
	s.t.Helper()
	if start(s.t, "salient-lobby", append(args, "--database", s.database.address)...).status(s.t, testTimeout) != 0 {
		s.t.Fatal(args)
	}
}

func idOf(t *testing.T, c *lobby.Client) string {
	t.Helper()
	profile, err := c.Profile(t.Context())
	check(t, err)
	return profile.ID
}

func TestTheOperatorsBanRemovesAPlayerAndHoldsOnAServerThatStartsWithNoLobby(t *testing.T) {
	t.Parallel()
	s := newSite(t, sqlite)
	here := s.startServer("--match-length-s=0")
	account, placement := s.seat(here)
	banned := s.connect(placement)
	banned.sees(match.Playing)
	key := dial.NewKey()
	s.operate("ban", key.Identity(), "--reason", "a key's ban")
	s.operate("ban", idOf(t, account), "--for", "1h", "--reason", "aim bot")
	ending := banned.until("the player is removed", func(*client.Session) bool { return false })
	if !strings.Contains(ending.Text, "UTC: aim bot") {
		t.Errorf("the player is told: %v", ending)
	}
	_, err := account.Join(t.Context(), here.id)
	if refused, ok := errors.AsType[*lobby.Error](err); !ok || refused.Code != "banned" {
		t.Errorf("asking for a ticket: %v", err)
	}

	until(t, "the ban is on disk", func() bool {
		copies, _ := filepath.Glob(filepath.Join(s.state, "sanctions", "list-*.json"))
		return len(copies) == 1 && strings.Contains(file(copies[0]).text(), "a key's ban")
	})
	s.killLobby()
	later := start(t, "salient-server", "--listen=127.0.0.1:0", "--map=courtyard", "--admin=off", "--state", s.state, "--direct-join",
		"--lobby", s.proxy.URL, "--lobby-credential", credential)
	conn, err := dial.Open(t.Context(), later.log.await(t, `listening address=(\S+) `), dial.Options{Name: "visitor", Key: key})
	check(t, err)
	ending = s.play(conn).until("the server has answered", func(c *client.Session) bool { return c.State() == client.Playing })
	if ending == nil || !strings.Contains(ending.Text, "a key's ban") {
		t.Errorf("on the later server: %v", ending)
	}
}

func TestAnAdminsBanWaitsForTheLobbyThroughAKillAndReachesAnotherServer(t *testing.T) {
	t.Parallel()
	s := newSite(t, sqlite)
	account, placement := s.seat(s.startServer("--match-length-s=0"))
	identity := "account:" + idOf(t, account)
	banned := s.connect(placement)
	banned.sees(match.Playing)
	s.state = t.TempDir()
	first := s.startServer("--admin=127.0.0.1:0")
	s.killLobby()
	admin := start(t, "salient", "admin", "ban", identity, "wall hack",
		"--server", first.log.await(t, `admin API" at=(\S+) `), "--token-file", filepath.Join(s.state, "admin.token"))
	until(t, "the ban is on disk", func() bool {
		changes, _ := filepath.Glob(filepath.Join(s.state, "sanctions", "change-*.json"))
		return len(changes) == 1
	})
	if admin.status(t, testTimeout) != 0 {
		t.Fatal("the command has failed")
	}
	first.kill()
	s.startLobby()
	s.startServer()
	if ending := banned.until("the player is removed", func(*client.Session) bool { return false }); !strings.Contains(ending.Text, "wall hack") {
		t.Errorf("the player is told: %v", ending)
	}
}

func TestAFullServerOfAFleetQueuesAPlayerAndSeatsAVIP(t *testing.T) {
	t.Parallel()
	s := newSite(t, sqlite)
	vip := clientOf(t, s.proxy.URL)
	_, err := vip.NewGuest(t.Context(), "vip")
	check(t, err)
	s.operate("vip", idOf(t, vip))
	here := s.startServer("--match-length-s=0", "--max-players=3", "--admission-reserved-slots=1", "--admission-queue-length=1")
	var seated []*player
	for range 2 {
		_, placement := s.seat(here)
		seated = append(seated, s.connect(placement))
		seated[len(seated)-1].sees(match.Playing)
	}
	_, placement := s.seat(here)
	waiting := s.connect(placement)
	if ending := waiting.until("the player waits", func(c *client.Session) bool {
		place, _ := c.QueuePlace()
		return place == 1
	}); ending != nil {
		t.Fatal(ending)
	}
	placement, err = vip.Join(t.Context(), here.id)
	check(t, err)
	s.connect(placement).sees(match.Playing)
	for _, p := range seated {
		p.leave()
	}
	waiting.sees(match.Playing)
	listed, err := vip.Servers(t.Context(), nil)
	check(t, err)
	if got := listed.Items[0]; !got.Voice || got.QueueLength != 1 {
		t.Errorf("it is listed as %+v", got)
	}
}
