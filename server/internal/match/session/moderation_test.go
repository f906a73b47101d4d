//go:build cgo

package session_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	matchstate "github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/messaging"
	"github.com/salient-net/salient/server/internal/match/moderation"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/internal/match/wordfilter"
	"github.com/salient-net/salient/server/mode"
)

func TestMutedFilteredAndCommandLinesReachNeitherPlayersNorTheGame(t *testing.T) {
	var mailed, recorded []string
	muted := ""
	m := newMatch(t, setup{level: field(t, 10), configure: func(c *session.Config) {
		c.Moderation.FindMute = func(identity string) (string, bool) {
			if identity != muted {
				return "", false
			}
			return "muted here", true
		}
		c.Mail = func(_ messaging.Post, received []messaging.Message) {
			for i, message := range received {
				mailed = append(mailed, message.Text)
				received[i].Withhold = message.Text == "secret"
			}
		}
		c.Evidence = func(e evidence.Event) {
			if e.Kind == evidence.Chat {
				recorded = append(recorded, fmt.Sprint(e.Action, " ", e.Text, " ", e.Details))
			}
		}
	}})
	settings := moderation.DefaultSettings()
	settings.Welcome = "Hello, {name}."
	words, err := wordfilter.Parse("words.txt", []byte("darn"))
	check(t, err)
	m.server.SetModeration(settings, words)
	writer := m.join(typical)
	enemy := m.join(typical)
	mate := m.join(typical)
	check(t, errors.Join(writer.Chat("d a r n it"), writer.Chat("!help"), writer.ChatToTeam("secret")))
	m.run(2 * time.Second)
	muted = writer.Identity()
	m.server.RefreshMutes()
	check(t, errors.Join(writer.Chat("hi"), writer.SendToPlayers(matchstate.ToTeam, "callout", []byte("hi"))))
	m.run(2 * time.Second)

	if diff := cmp.Diff([]any{
		[]string{"Hello, player 1.", "******* it"}, []string{"Hello, player 2.", "******* it"}, []string{"******* it", "secret"},
		[]string{"all d a r n it map[shown:******* it]", "team secret map[withheld:game]", "all hi map[withheld:muted]"},
	}, []any{enemy.heard(), mate.heard(), mailed, recorded}); diff != "" {
		t.Error(diff)
	}
	if told := writer.heard(); !slices.Contains(told, "No one saw that, as you are muted here") || !m.server.Players()[0].Muted {
		t.Errorf("the writer was told %q", told)
	}
	rude := m.connect(typical, func(o *dial.Options) { o.Name = "xXDarnXx" })
	m.until("the name is refused", 5*time.Second, func() bool { return rude.Ending() != nil })
	if !strings.Contains(rude.Ending().Text, "the name has a word") {
		t.Error(rude.Ending())
	}
}

func TestAVoteOutlastsAChangeOfMapAndItsLoserCannotComeStraightBack(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10)})
	settings := moderation.DefaultSettings()
	settings.VoteKickMin = 2
	m.server.SetModeration(settings, nil)
	key := func(o *dial.Options) { o.Key = client.Key{1} }
	target := m.join(typical, key)
	enemy := m.join(typical)
	caller := m.join(typical)
	m.join(typical) // another enemy
	voter := m.join(typical)
	check(t, caller.SendMotion(matchstate.Motion{Action: matchstate.CallKick, Player: target.ID(), Text: "why"}))
	m.run(time.Second)
	next := field(t, 20)
	m.change(next, mode.Kind{})
	m.until("all play the next map", 10*time.Second, func() bool { return m.allPlay(next) })
	m.run(time.Second)
	if votes := voter.Votes(); len(votes) != 1 || !votes[0].CanVote || votes[0].Reason != "why" || len(enemy.Votes()) > 0 {
		t.Fatalf("the voter has %+v, and the enemy %+v", votes, enemy.Votes())
	}
	check(t, voter.SendMotion(matchstate.Motion{Action: matchstate.Cast, Vote: voter.Votes()[0].ID, Option: matchstate.Yes}))
	m.run(time.Second)
	again := m.connect(typical, key)
	m.run(2 * time.Second)
	for _, p := range []*player{target, again} {
		if p.Ending() == nil || !strings.Contains(p.Ending().Text, "for 30 minutes: voted out: why") || len(voter.Votes()) > 0 {
			t.Errorf("the ending is %v, with the votes %+v", p.Ending(), voter.Votes())
		}
	}
}

func TestOneWhoKeepsShootingATeammateIsKicked(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 100), rules: func(r *rules.Rules) {
		r.Match.FriendlyFire = true
		r.Match.RespawnS = 1
	}})
	settings := moderation.DefaultSettings()
	settings.TeamKillKick = 2
	settings.ForgiveTime = time.Second
	m.server.SetModeration(settings, nil)
	killer := m.join(delayed)
	m.join(delayed) // an enemy
	mate := m.join(delayed)
	mate.hold(client.Controls{})
	for range 2 {
		killer.hold(client.Controls{})
		m.run(3 * time.Second)
		check(t, errors.Join(m.server.Teleport(killer.ID(), geom.V(30, 0, 0)), m.server.Teleport(mate.ID(), geom.V(30, 0, -2))))
		m.run(time.Second)
		killer.hold(client.Controls{Buttons: sim.Fire})
		m.until("the teammate is dead", 5*time.Second, func() bool { return !m.frame().Player(mate.ID()).Alive() })
	}
	m.run(2 * time.Second)
	warnings := slices.DeleteFunc(killer.heard(), func(line string) bool { return !strings.HasPrefix(line, "Warning: player 2 is on your team") })
	if killer.Ending() == nil || !strings.Contains(killer.Ending().Text, "kicked for team killing") || len(warnings) != 2 {
		t.Errorf("the ending is %v, after %q", killer.Ending(), warnings)
	}
}
