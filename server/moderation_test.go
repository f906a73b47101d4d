//go:build cgo

package server

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/moderation"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

// hears waits for a line of chat with some text in it.
func (l *liveServer) hears(text string) {
	l.t.Helper()
	l.until("the player hears "+text, func() bool {
		return slices.ContainsFunc(l.player.Session().Messages(), func(m client.Message) bool { return strings.Contains(m.Text, text) })
	})
}

func TestAHostChangesTheFilterAndTheMutesOfARunningServer(t *testing.T) {
	const plain = "map = 'a.smap'\nstate = 'state'\n[moderation]\nwelcome = 'Hello, {name}'\n"
	const filtered = plain + "word_filter = 'words.txt'\n"
	s := startLive(t, plain)
	session := s.player.Session()
	s.hears("Hello, stayer")

	s.check(os.WriteFile("words.txt", []byte("darn"), 0o600))
	s.mustReload(filtered, false, "moderation.word_filter")
	s.check(os.WriteFile("words.txt", []byte("heck"), 0o600))
	s.mustReload(filtered, false, "moderation.word_filter")
	s.check(os.WriteFile("words.txt", []byte("darn\nheck, blast"), 0o600))
	if _, err := s.reloadWith(filtered); err == nil || !strings.Contains(err.Error(), "words.txt:2:") {
		t.Errorf("a bad list gave %v", err)
	}
	s.check(session.Chat("darn heck"))
	s.hears("darn ****")

	s.check(os.WriteFile("state/bans.toml", []byte("version = 2\n[[mute]]\nreason = 'music'\nidentity = '"+session.Identity()+"'"), 0o600))
	s.hears("You are muted on this server: music")
	s.check(s.process.bans.Lift(bans.Mute, session.Identity(), "sam", time.Now()))
	s.enforceLists()
	s.hears("no longer muted")

	s.check(s.Close())
	recent, err := bans.OpenRecent("state", time.Now())
	s.check(err)
	if visitor, err := recent.Resolve("stayer"); err != nil || visitor.Identity != session.Identity() || !visitor.Address.IsLoopback() {
		t.Errorf("after a restart, the player is %+v, %v", visitor, err)
	}
}

func TestAVoteChoosesTheNextMapOfTheRotation(t *testing.T) {
	s := startLive(t, "rotation = ['a.smap', 'courtyard', 'b.smap']\nstate = 'state'")
	s.check(s.player.Session().Chat("!votemap b"))
	s.hears("The next map is b")
	if next := s.playNext(); !strings.HasPrefix(next, "b ") {
		t.Errorf("the next match is %s", next)
	}
}

func TestThoseWhomAVoteBansAreNamedToTheLobbyUntilThatEnds(t *testing.T) {
	s := startLive(t, "map = 'a.smap'\nstate = 'state'")
	p, account := s.process, lobbyclient.NewID()
	p.listBan(moderation.Ban{Who: evidence.Person{Identity: "account:" + account}, Reason: "voted out", For: 30 * time.Minute, Local: true})
	if !p.barred.hasNews() || !slices.Equal(p.barred.accounts(p.bans, time.Now()), []string{account}) || p.barred.hasNews() {
		t.Error("they are not named at once")
	}
	if later := p.barred.accounts(p.bans, time.Now().Add(31*time.Minute)); later != nil {
		t.Errorf("%v are still named", later)
	}
}

func TestTheServersOwnBanIsSavedAndShortensNoOther(t *testing.T) {
	s := startLive(t, "map = 'a.smap'\nstate = 'state'")
	s.check(s.process.bans.Add(bans.Entry{Kind: bans.Ban, Identity: "account:cheat"}, time.Now()))
	for _, identity := range []string{"account:cheat", "account:rude"} {
		s.process.queueBan(moderation.Ban{Who: evidence.Person{Identity: identity}, Reason: "voted out", For: time.Hour, Local: true})
	}
	s.check(s.Close())
	saved, err := bans.Open("state", s.process.log)
	s.check(err)
	if all := saved.All(bans.Ban, time.Now()); len(all) != 2 || !all[0].Until.IsZero() || all[1].Until.Sub(all[1].Since) != time.Hour {
		t.Errorf("%+v", all)
	}
}
