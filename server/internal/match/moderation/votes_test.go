package moderation

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/evidence"
)

func TestATeamVotesOutItsOwnPlayerWhoIsKeptOut(t *testing.T) {
	s := newScene(t, nil)
	own, enemy := s.team(sim.TeamA, "abcde"), s.join("x", sim.TeamB)
	s.want(s.say(enemy, "!votekick e"), "own team")
	s.want(s.say(own[0], "!VoteKick e spawn camping"), "a calls a vote to kick e (spawn camping). Type !yes or !no.")
	s.want(s.say(enemy, "!no"), "no such vote")
	s.want(s.say(own[4], "!no"), "no say")
	s.want(s.say(own[0], "!yes"), "voted already")
	s.want(s.say(own[1], "!yes"), "counted")
	if v := s.vote(own[1]); v.Needed != 3 || v.Choice != match.Yes || v.CanVote || v.Counts[match.Yes] != 2 || len(s.kicked) > 0 || s.vote(enemy).ID != 0 {
		t.Errorf("%+v, with %v kicked", v, s.kicked)
	}
	s.want(s.say(own[2], "!yes"), "has passed, with 3 for and 0 against")
	s.want(s.kicked["e"], "banned from this server for 30 minutes: voted out: spawn camping")
	s.want(s.actions(evidence.Vote), "called passed")
	if len(s.bans) != 1 || !s.bans[0].Local || s.bans[0].Who.Identity != "account:e" || s.CheckHeld("account:e") == nil {
		t.Errorf("%+v", s.bans)
	}
}

func TestNeitherLeavingNorAChangeOfMapEscapesAVote(t *testing.T) {
	s := newScene(t, nil)
	own := s.team(sim.TeamA, "abcd")
	s.say(own[0], "!votekick d")
	s.leave(own[3])
	s.Begin(s.World)
	s.say(own[1], "!yes")
	s.leave(own[1])
	s.want(s.say(s.join("b", sim.TeamA), "!yes"), "voted already")
	s.want(s.say(s.join("late", sim.TeamA), "!yes"), "no such vote")
	s.say(own[2], "!yes")
	if len(s.bans) != 1 || s.bans[0].Who.Name != "d" {
		t.Errorf("%+v", s.bans)
	}
}

func TestManyKeysAtOneAddressCountAsTwo(t *testing.T) {
	s := newScene(t, nil)
	own := s.team(sim.TeamA, "abcde")
	for i, c := range own[:4] {
		c.Addr = netip.MustParseAddrPort(fmt.Sprintf("[2001:db8::%d]:1", i))
	}
	s.want(s.say(own[0], "!votekick e"), "needs 3 votes, and only 2 can be cast")
	s.join("honest", sim.TeamA)
	s.say(own[0], "!votekick e")
	s.say(own[1], "!yes")
	s.want(s.say(own[2], "!yes"), "at your address")
	s.run(time.Minute)
	s.want(s.heard(own[4]), "has failed, with 2 for")
	s.want(s.say(own[3], "!votemap"), "You can call another vote in 2 minutes")
}

func TestAFailedVoteCannotBeRepeatedAtOnceAndBlocksNoOtherTeam(t *testing.T) {
	s := newScene(t, nil)
	own, others := s.team(sim.TeamA, "abcd"), s.team(sim.TeamB, "wxyz")
	s.say(own[0], "!votekick d")
	s.want(s.say(own[1], "!votekick c"), "running already")
	s.want(s.say(others[0], "!votekick z"), "w calls a vote")
	s.want(s.say(own[1], "!no"), "has failed")
	s.want(s.say(own[2], "!votekick d"), "wait 3 minutes")
	s.run(3 * time.Minute)
	s.want(s.say(own[0], "!votekick d"), "a calls a vote")
	if s.CancelVotes() != 1 || s.vote(own[1]).Outcome != match.Cancelled || len(s.kicked) > 0 {
		t.Errorf("%+v", s.vote(own[1]))
	}
}

func TestAsManyAgainstAsForKickNoOne(t *testing.T) {
	s := newScene(t, nil)
	own := s.team(sim.TeamA, "abcdefgh")
	s.say(own[0], "!votekick h")
	for i, answer := range []string{"!yes", "!yes", "!no", "!no", "!no"} {
		s.say(own[i+1], "%s", answer)
	}
	s.run(time.Minute)
	s.want(s.heard(own[7]), "has failed, with 3 for and 3 against")
}

func TestAdminsAndBotsAreNotVotedOnAndBotsDoNotVote(t *testing.T) {
	s := newScene(t, func(s *Settings) { s.VoteKickMin = 2 })
	own := s.team(sim.TeamA, "ac")
	bot := s.roster.NewBot("Zed")
	bot.Name = "Zed"
	bot.Team = sim.TeamA
	s.roster.Enter(bot)
	s.want(s.say(own[0], "!votekick zed"), "bots")
	s.want(s.say(own[0], "!votekick c"), "only 1 can be cast")
	s.admins = []string{"account:c"}
	s.want(s.say(own[0], "!votekick c"), "cannot be voted out")
}

func TestPlayersChooseTheNextMapOnceInAMatch(t *testing.T) {
	s := newScene(t, nil)
	all := append(s.team(sim.TeamA, "ab"), s.team(sim.TeamB, "xy")...)
	s.want(s.say(all[0], "!votemap vall"), "No one map")
	s.want(s.say(all[0], "!votemap VALLEY"), "type !1 for valley, !2 for depot, !3 for valley_night")
	s.want(s.say(all[1], "!2"), "counted: depot")
	s.want(s.say(all[2], "!5"), "no such option")
	s.say(all[2], "!votemap dep")
	s.run(30 * time.Second)
	s.want(s.heard(all[3]), "The next map is depot.")
	s.want(s.chosen, "depot")
	s.run(time.Hour)
	s.want(s.say(all[3], "!votemap"), "voted for already")
	s.Begin(s.World)
	s.say(all[3], "!votemap night")
	s.run(30 * time.Second)
	s.want(s.heard(all[0]), "Too few voted")
}

func TestTheVoteAtTheEndOfAMatchClosesBeforeItsResults(t *testing.T) {
	s := newScene(t, func(s *Settings) { s.VoteMapAtEnd = true })
	all := s.team(sim.TeamA, "abcd")
	s.state.Phase = match.Results
	for s.state.LeftS = 10; s.state.LeftS > 1; s.state.LeftS-- {
		s.run(time.Second)
		s.say(all[0], "!3")
	}
	s.tick()
	s.want(s.chosen, "valley_night")
	s.want(s.actions(evidence.Vote), "called passed")
}

func TestTheLongestVotesFitTheirMessageAndTheCallersMapIsAnOption(t *testing.T) {
	s := newScene(t, func(s *Settings) { s.VoteKickMin = 1 })
	caller, target := s.join("a", sim.TeamA), s.join(strings.Repeat(`"`, 192), sim.TeamA)
	s.maps = nil
	for i := range 9 {
		s.maps = append(s.maps, fmt.Sprint(i, strings.Repeat(`\`, 200)))
	}
	s.ReceiveMotion(caller, match.Motion{Action: match.CallKick, Player: target.ID, Text: strings.Repeat(`"`, 300)}.JSON())
	s.ReceiveMotion(target, match.Motion{Action: match.CallMap, Text: "8"}.JSON())
	tooLong := func(limit int) func(string) bool { return func(text string) bool { return len(text) > limit } }
	v := s.vote(target)
	if len(s.Votes()) != 2 || slices.ContainsFunc(s.sent[caller], tooLong(wire.MaxGameBytes)) || slices.ContainsFunc(s.said[caller], tooLong(wire.MaxChatBytes)) {
		t.Errorf("%q\n%q", s.sent[caller], s.said[caller])
	}
	if len(v.Options) != match.MaxVoteOptions || v.Options[v.Choice][0] != '8' {
		t.Errorf("%+v", v)
	}
}
