package admin

import (
	"fmt"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/salient-net/salient/core/common/admincmd"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/ops/admins"
)

func TestEachRoleRunsOnlyItsOwnCommands(t *testing.T) {
	s := newScene(t, "")
	for role := admincmd.Viewer; role <= admincmd.Owner; role++ {
		caller, _ := s.hire("a-"+role.String(), role.String())
		listed := s.line(caller, "help")
		for i, command := range admincmd.Commands() {
			args := reflect.New(reflect.TypeFor[admincmd.Table]().Field(i).Type).Interface()
			_, err := s.run(t.Context(), caller, admincmd.Request{Command: command, Args: args})
			allowed := role >= command.Role
			if (statusOf(err) != http.StatusForbidden) != allowed || strings.Contains("\n"+listed, "\n"+command.Name+" ") != allowed {
				t.Errorf("a %v's %s: %v", role, command.Name, err)
			}
		}
	}
}

func TestNoRoleRaisesItselfOrActsOnAHigherOne(t *testing.T) {
	s := newScene(t, t.TempDir())
	boss, _ := s.hire("boss", "owner")
	ann, _ := s.hire("ann", "admin")
	mod, _ := s.hire("mod", "moderator")
	s.hire("peer", "admin")
	s.want(boss, "change-admin boss --player one", key(1))
	for _, line := range []string{
		"add-admin x admin", "add-admin x owner", "change-admin ann --role owner", "change-admin mod --role admin", "change-admin peer --role viewer",
		"change-admin boss --player three", "change-admin boss --unlink", "remove-admin boss", "remove-admin peer",
	} {
		s.want(ann, line, "error: needs the role owner")
	}
	for _, line := range []string{"kick one", "ban one", "mute " + key(1), "warn one x", "team one a", "teleport one --to 1,2,3", `ban "same house"`, "ban 192.0.2.0/24"} {
		s.want(ann, line, "error: above yours")
	}
	s.want(ann, "add-admin Owner viewer", "error: the server's own")
	s.want(ann, "add-admin BOSS viewer", "error: already")
	s.want(mod, "ban 192.0.2.3", "error: needs the role admin")
	if s.done.Len() > 0 {
		t.Errorf("it did %q", &s.done)
	}
	s.want(ann, "mute three", "muted")
	s.want(mod, "unmute three", "error: above yours")
	s.want(mod, "mute three --for 1s", "error: above yours")
	s.want(boss, "unmute three", "ok")
	s.want(mod, `ban "same house" --identity-only`, "kicked")
	s.want(ann, "change-admin mod --role viewer", "viewer")
	s.want(mod, "kick three", "error: needs the role moderator")
}

func TestAddressesPositionsAndPathsAreOnlyForRolesThatNeedThem(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "private")
	s := newScene(t, folder)
	viewer, _ := s.hire("v", "viewer")
	mod, _ := s.hire("m", "moderator")
	ann, _ := s.hire("ann", "admin")
	s.want(ann, "change-admin ann --player six", key(5))
	inChat := s.Chat(evidence.Person{Identity: key(5)})
	s.want(ann, "ban 192.0.2.77", "192.0.2.77/32")
	s.line(Console(), "map "+secretPath)
	all := func(caller Caller, more ...string) (replies string) {
		for _, command := range admincmd.Commands() {
			if command.Method == http.MethodGet {
				more = append(more, command.Name)
			}
		}
		for _, line := range more {
			replies += s.line(caller, line) + s.line(caller, line+" --json")
		}
		return replies
	}
	s.flush()
	for _, caller := range []Caller{viewer, mod, inChat} {
		if replies := all(caller, "kick one", "ban three", "ban gone", "warn one x"); strings.Contains(replies, "192.0.2.") || strings.Contains(replies, "198.51.") {
			t.Errorf("%s is shown an address:\n%s", caller.from, replies)
		}
	}
	s.want(mod, "recent 192.0.2.9", "error: needs the role admin")
	s.want(ann, "recent 192.0.2.9", "gone")
	s.want(ann, "events", "192.0.2.77")
	if strings.Contains(all(viewer)+all(inChat), "12.5") || !strings.Contains(all(mod), "12.5") {
		t.Error("a position is shown to the wrong roles")
	}
	check(t, os.RemoveAll(folder))
	check(t, os.WriteFile(folder, nil, 0o600))
	ann.current = func() (admins.Admin, bool) { return admins.Admin{Name: "ann", Role: admincmd.Admin}, true }
	if replies := all(ann, "map broken", "map ../x.smap", "mute one", "add-admin x viewer"); strings.Contains(replies, "private") {
		t.Errorf("an admin is shown a path:\n%s", replies)
	}
	s.want(Console(), "map broken", "error: "+secretPath)
}

func TestARemovedAdminIsShutOutAtOnceEvenByAnotherServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := t.TempDir()
		s, other := newScene(t, folder), newScene(t, folder)
		overRCON, own := s.hire("ann", "moderator")
		other.want(Console(), "change-admin ann --player one", key(1))
		inChat := s.Chat(evidence.Person{Identity: key(1)})
		s.want(inChat, "status", "yard")
		s.want(inChat, "events", "error: from chat")
		s.want(s.Chat(evidence.Person{Identity: key(2)}), "status", "error: no longer an admin")
		polled := make(chan int)
		go func() {
			status, _ := s.call(http.MethodGet, "/v1/events?kind=chat&wait=25s", "Bearer "+own, "")
			polled <- status
		}()
		synctest.Wait()

		other.want(Console(), "remove-admin ann", "removed")
		other.hire("ann", "owner")
		s.Stream.Report(evidence.Event{Kind: evidence.Chat, Text: "for admins only"})
		status, _ := s.call(http.MethodGet, "/v1/status", "Bearer "+own, "")
		if waited := <-polled; status != http.StatusUnauthorized || waited != http.StatusUnauthorized {
			t.Errorf("a new request gets %d, and one that was waiting %d", status, waited)
		}
		for _, caller := range []Caller{overRCON, inChat} {
			if reply, allowed := s.RunLine(t.Context(), caller, "status"); allowed {
				t.Errorf("over %s: %s", caller.via, reply)
			}
		}
	})
}

func TestAChangedPasswordEndsItsSessions(t *testing.T) {
	s := newScene(t, "")
	from := netip.MustParseAddrPort("[::1]:5")
	byPassword, _ := s.LoginRCON(from, "rcon-password")
	byToken, _ := s.LoginRCON(from, token)
	s.want(byPassword, "help --json", `"admin":"rcon"`)
	s.SetSecrets(token, "")
	s.want(byPassword, "status", "error: no longer")
	s.want(byToken, "help --json", `"admin":"owner"`)
	if _, ok := s.LoginRCON(from, ""); ok {
		t.Error("no password lets in an empty one")
	}
}

func TestEveryActionIsEvidenceAndNoSecretIs(t *testing.T) {
	folder := t.TempDir()
	s := newScene(t, folder)
	mod, own := s.hire("mod", "moderator")
	s.want(mod, "ban three rude --for 1h", "banned")
	s.want(mod, "drain", "error: needs")
	s.LoginRCON(netip.MustParseAddrPort("[2001:db8::9]:5"), "a-wrong-guess")
	s.call(http.MethodGet, "/v1/status", "Bearer a-wrong-guess", "")
	all := s.evidence()
	for _, want := range []string{
		`"kind":"admin","action":"add-admin","admin":"console","text":"mod","details":{"role":"moderator","via":"console"}`,
		`"kind":"admin","action":"ban","player":{"address":"198.51.100.1"},"target":{"id":3,"name":"three"`,
		`"kind":"sanction","action":"ban"`, `"admin":"mod","text":"rude"`, `"admin":"mod","details":{"forbidden":true,"via":"rcon"}`,
		`"action":"rcon_password","player":{"address":"2001:db8::9"}`, `"action":"admin_token","player":{"address":"127.0.0.1"}`,
	} {
		if !strings.Contains(all, want) {
			t.Errorf("no %s in:\n%s", want, all)
		}
	}
	file, err := os.ReadFile(filepath.Join(folder, "admins.json"))
	check(t, err)
	listed := s.line(Console(), "admins --json")
	for _, secret := range []string{own[len("salient_"):], token, "a-wrong-guess"} {
		if strings.Contains(all+s.log.String()+string(file)+listed, secret) || strings.Contains(listed, "verifier") {
			t.Errorf("%s is shown or kept", secret)
		}
	}
}

func TestGuessesAreLimitedForEachNetwork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScene(t, "")
		_, random := s.hire("ann", "viewer")
		login := func(address, password string) bool {
			_, ok := s.LoginRCON(netip.AddrPortFrom(netip.MustParseAddr(address), 5), password)
			return ok
		}
		for i := range 3 * guessBurst {
			login(fmt.Sprintf("2001:db8::%x", i), "guess")
			want := http.StatusUnauthorized
			if i >= guessBurst {
				want = http.StatusTooManyRequests
			}
			if status, _ := s.call(http.MethodGet, "/v1/status", "Bearer guess", ""); status != want {
				t.Errorf("guess %d gets %d", i, status)
			}
		}
		if status, _ := s.call(http.MethodGet, "/v1/status", "Bearer "+token, ""); status != http.StatusTooManyRequests || login("2001:db8::ffff", "rcon-password") {
			t.Errorf("a right guess beyond the limit is told so: %d", status)
		}
		if status, _ := s.call(http.MethodGet, "/v1/status", "Bearer "+random, ""); status != http.StatusOK || !login("2001:db8::1", random) {
			t.Errorf("a stranger has locked out a named admin: %d", status)
		}
		if !login("2001:db8:0:1::1", "rcon-password") {
			t.Error("another network is locked out")
		}
		time.Sleep(guessInterval)
		if !login("2001:db8::1", "rcon-password") {
			t.Error("the network is still locked out")
		}
		if reported := strings.Count(s.evidence(), `"kind":"refusal"`); reported != 2*guessBurst {
			t.Errorf("%d refusals are reported", reported)
		}
		for i := range allGuessesBurst {
			login(fmt.Sprintf("2001:db8:1:%x::", i), "guess")
		}
		if login("2001:db8:2::", "rcon-password") || !login("::1", "rcon-password") {
			t.Error("many networks together are not limited, or they lock out loopback")
		}
	})
}

func TestAnAdminHasOnlySoManyRequestsWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScene(t, "")
		mod, _ := s.hire("mod", "moderator")
		for range maxRunning {
			go s.line(mod, "flags --wait 20s")
		}
		synctest.Wait()
		s.want(mod, "status", "error: running already")
		time.Sleep(time.Minute)
		began := time.Now()
		for range commandBurst + commandsPerSecond {
			s.want(mod, "status", "yard")
		}
		if waited := time.Since(began).Round(time.Second / 10); waited != time.Second {
			t.Errorf("they took %v", waited)
		}
	})
}
