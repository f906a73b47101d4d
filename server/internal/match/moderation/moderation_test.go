package moderation

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/matchtest"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/match/wordfilter"
)

func TestAnIdlePlayerIsWarnedAndKickedOnlyWhileSeatsAreScarce(t *testing.T) {
	s := newScene(t, nil)
	all := s.team(sim.TeamA, "abcdefg")
	s.admins = []string{"account:g"}
	s.inputs[0].Forward = sim.MaxAxis // a weight on a key
	s.run(time.Hour)
	s.want(s.heard(all[0]), "")
	s.join("h", sim.TeamA)
	s.run(30 * time.Second)
	s.want(s.heard(all[0]), "you are idle. Move within 60 seconds")
	s.inputs[1].Yaw++
	s.inputs[2].Buttons = sim.Jump
	s.say(all[3], "here")
	s.inputs[4] = sim.Input{Guessed: true, Right: 1}
	s.Step(sim.Command{Kind: sim.Damage, Entity: all[5].ID, Amount: 255})
	s.tick()
	s.spawn(all[5])
	s.inputs[5].Yaw++ // as a spawn turns the camera
	s.run(32 * time.Second)
	const reason = "kicked for idling"
	if diff := cmp.Diff(map[string]string{"a": reason, "e": reason, "f": reason}, s.kicked); diff != "" {
		t.Error(diff)
	}
}

func lagBy(rtt time.Duration, players ...*roster.Client) {
	for _, c := range players {
		c.Budget = roster.Client{}.Budget
		c.Budget.ObserveAck(3, rtt)
	}
}

func TestLastingLagIsWarnedOfAndKickedUnlessMostPlayersHaveIt(t *testing.T) {
	s := newScene(t, func(s *Settings) { s.MaxPingMs = 300 })
	all := s.team(sim.TeamA, "abcde")
	lagBy(400*time.Millisecond, all[:3]...)
	s.run(10 * time.Minute)
	s.want(s.heard(all[0]), "")
	lagBy(50*time.Millisecond, all[2])
	s.run(40 * time.Second)
	s.want(s.heard(all[1]), "you will be kicked if you keep having a ping of 400 ms; the limit is 300")
	lagBy(50*time.Millisecond, all[1])
	s.run(time.Minute)
	if len(s.kicked) != 1 || !strings.HasPrefix(s.kicked["a"], "kicked for having a ping of 400 ms") {
		t.Error(s.kicked)
	}
}

func TestNeitherAMuteNorTheFilterIsEvadedThroughAVotesReason(t *testing.T) {
	s := newScene(t, func(s *Settings) { s.VoteCooldown = 0 })
	words, err := wordfilter.Parse("words.txt", []byte("darn"))
	matchtest.Check(t, err)
	s.Apply(s.settings, words)
	all := s.team(sim.TeamA, "abcd")
	s.want(s.say(all[0], "!votekick d d4rn you"), "kick d (**** you).")
	s.CancelVotes()
	s.mutes["account:a"] = "muted"
	s.RefreshMutes()
	s.want(s.say(all[0], "!votekick d hear me"), "kick d. ")
}

func TestAPlayerIsNamedInWholeOrInPartOrByNumber(t *testing.T) {
	s := newScene(t, nil)
	for _, name := range []string{"Big Al", "Big", "Zoë", "Zorro", "#0"} {
		s.join(name, sim.TeamA)
	}
	for text, want := range map[string]string{
		"big al camps": "Big Al/camps", "big camps": "Big/camps", "ZOË": "Zoë/", "rro x  y": "Zorro/x y", "#0": "Big Al/", "#4 x": "#0/x",
		"zo": "2 players match, so use more of the name, or the number: #2 Zoë, #3 Zorro", "q": "no player has",
	} {
		if c, rest, err := s.findPlayer(text); err != nil {
			s.want(err.Error(), want)
		} else if got := c.Name + "/" + rest; got != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestAReportReachesTheAdminsAndIsLimited(t *testing.T) {
	s := newScene(t, nil)
	all := s.team(sim.TeamA, "abc")
	s.admins = []string{"account:c"}
	s.want(s.say(all[0], "!report b flies"), "about b is recorded")
	s.want(s.say(all[0], "!report again"), "again in 30 seconds")
	s.want(s.heard(all[2]), "Report from a about b: b flies")
	s.want(s.heard(all[1]), "")
	if len(s.evidence) != 1 || s.evidence[0].Kind != evidence.Report || s.evidence[0].Target.Name != "b" {
		t.Errorf("%+v", s.evidence)
	}
}

func TestAnUnknownCommandIsChatUnlessTheHostTakesIt(t *testing.T) {
	s := newScene(t, nil)
	c := s.join("a", sim.TeamA)
	s.Host.Command = func(_ roster.Presence, line string) bool { return strings.HasPrefix(line, "/ban") }
	//nolint:gocritic // the space before a command is the case under test
	for text, want := range map[string]bool{"!shop": true, "/players": true, "!1": true, "!!!": true, " /ban x": false, "!help": false} {
		if _, pass := s.ScreenChat(Line{From: c, Text: text}); pass != want {
			t.Errorf("%q passes: %v", text, pass)
		}
	}
	s.settings.ChatCommands = false
	if _, pass := s.ScreenChat(Line{From: c, Text: "!help"}); !pass {
		t.Error("with no chat commands, the game does not get !help")
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	s := newScene(t, func(s *Settings) { s.MaxPingMs = 300 })
	all := s.team(sim.TeamA, "abcdefgh")
	s.shoot(all[0], all[1], 1)
	all[7].Team = sim.TeamB
	events := []sim.Event{{Kind: sim.Hit, Actor: all[0].ID, Target: all[1].ID}, {Kind: sim.Killed, Actor: all[0].ID, Target: all[7].ID}}
	if count := testing.AllocsPerRun(50, func() {
		s.now += time.Second
		s.Tick(s.now, s.inputs, events)
	}); count != 0 {
		t.Errorf("%v allocations", count)
	}
}

func FuzzAnyCommandOrMotionIsAnswered(f *testing.F) {
	f.Add("!votekick b x", string(match.Motion{Action: match.Cast, Vote: 1, Option: 1}.JSON()))
	f.Add("!votemap 2", `{"action":"kick","player":4294967295}`)
	f.Add("!report ǅ\u00a0ß", `{"action":"report","text":"\u0000"}`)
	f.Fuzz(func(t *testing.T, line, motion string) {
		s := newScene(t, nil)
		for _, c := range s.team(sim.TeamA, "abcd") {
			s.say(c, "%s", line)
			s.ReceiveMotion(c, []byte(motion))
		}
		s.run(time.Minute)
		if len(s.Votes()) > 0 {
			t.Errorf("%+v still runs", s.Votes())
		}
	})
}
