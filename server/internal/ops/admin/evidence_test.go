package admin

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/salient-net/salient/server/internal/ops/bans"
)

func TestLowRolesCannotFloodTheEvidence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScene(t, "")
		for role, line := range map[string]string{"viewer": "stop", "moderator": "say hello", "admin": "say hello"} {
			caller, _ := s.hire(role, role)
			began := time.Now()
			for range eventBurst + 1 + 10*eventsPerSecond {
				s.line(caller, line)
			}
			want := 10 * time.Second
			if role == "admin" {
				want = 0
			}
			if waited := time.Since(began).Round(time.Second); waited != want {
				t.Errorf("the %s waited %v", role, waited)
			}
		}
	})
}

func TestAPlayersEventsAreFoundByAnySpellingOfTheirIdentityAndNotByName(t *testing.T) {
	s := newScene(t, "")
	s.want(Console(), "mute gone spam", "muted")
	s.flush()
	s.want(Console(), "events --identity "+strings.ToUpper(key(9)), `"spam"`)
	s.want(Console(), "events --identity gone", "error: is not an identity")
	s.want(Console(), "flags --identity key:9", "error: hex digits")
}

func TestTheSanctionOfARangeSaysHowWideItIs(t *testing.T) {
	s := newScene(t, t.TempDir())
	s.want(Console(), "ban 203.0.113.0/24", "banned")
	s.want(Console(), "unban 203.0.113.0/24", "ok")
	s.flush()
	if reply := s.line(Console(), "events --kind sanction"); strings.Count(reply, "203.0.113.0 prefix_bits=24") != 2 {
		t.Error(reply)
	}
}

func TestAModeratorUndoesNothingOfSomeoneWhoseRoleIsNotKnown(t *testing.T) {
	s := newScene(t, t.TempDir())
	mod, _ := s.hire("mod", "moderator")
	ann, _ := s.hire("ann", "admin")
	give := func(by string) {
		check(t, s.Bans.Add(bans.Entry{Kind: bans.Ban, Identity: key(9), By: by, Since: time.Now()}, time.Now()))
	}
	for _, by := range []string{"", "elsewhere"} {
		give(by)
		s.want(mod, "unban "+key(9), "error: needs the role admin")
		s.want(mod, "ban "+key(9)+" --for 1s", "error: needs the role admin")
		s.want(ann, "unban "+key(9), "ok")
	}
	give(bans.ByServer)
	s.want(mod, "unban "+key(9), "ok")
}
