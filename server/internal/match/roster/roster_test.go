package roster_test

import (
	"testing"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/internal/match/matchtest"
	"github.com/salient-net/salient/server/internal/match/roster"
)

func TestASlotIsReusedUnderANewID(t *testing.T) {
	f := matchtest.New(t)
	first := f.Player(sim.TeamA)
	f.Roster.Disconnect(first)
	if f.Roster.Player(first.ID) != first || first.IsConnected() {
		t.Error("a player should keep their slot from Disconnect until Leave")
	}
	f.Roster.Leave(first)
	second := f.Player(sim.TeamA)
	if second.ID.Slot() != first.ID.Slot() || f.Roster.Player(first.ID) != nil || f.Roster.Player(second.ID) != second || f.Roster.Players() != 1 {
		t.Errorf("%v followed %v, and there are %d players", second.ID, first.ID, f.Roster.Players())
	}
}

func TestANewcomerJoinsTheSmallerTeamCountingBotsAndThoseWhoLoad(t *testing.T) {
	f := matchtest.New(t)
	f.Connect(1).Team = sim.TeamA
	filler := f.Roster.NewBot("bot")
	f.Roster.Enter(filler)
	if c := f.Player(sim.NoTeam); filler.Team != sim.TeamB || c.Team != sim.TeamA || f.Roster.Bots() != 1 {
		t.Errorf("the bot is in team %d and the player in %d", filler.Team, c.Team)
	}
}

func TestEachPartHasItsOwnStateForEachClient(t *testing.T) {
	f := matchtest.New(t)
	one, other := roster.NewPerClient[int](f.Roster), roster.NewPerClient[int](f.Roster)
	a, b := f.Connect(1), f.Connect(2)
	*one.Of(a) = 7
	if *one.Of(a) != 7 || *one.Of(b) != 0 || *other.Of(a) != 0 {
		t.Errorf("%d, %d and %d", *one.Of(a), *one.Of(b), *other.Of(a))
	}
}

func TestWhatIsSentIsCharged(t *testing.T) {
	f := matchtest.New(t)
	c := f.Connect(1)
	c.Send(&wire.Challenge{})
	if len(matchtest.Take[*wire.Challenge](f, c)) != 1 || c.Budget.CreditBytes() >= -budget.DatagramOverheadBytes {
		t.Errorf("the credit is %d bytes", c.Budget.CreditBytes())
	}
}

func TestOneWhoLoadsIsFoundByTheIDThatTheyWereListedWith(t *testing.T) {
	f := matchtest.New(t)
	f.Connect(1)
	c := f.Connect(2)
	c.Stage = roster.Loading
	listed := f.Roster.Loading()
	if len(listed) != 1 || f.Roster.Find(listed[0].ID) != c || f.Roster.Player(listed[0].ID) != nil || f.Roster.Find(0) != nil {
		t.Errorf("%+v", listed)
	}
}

func TestAnAssignedLoadoutHoldsUntilItIsReleased(t *testing.T) {
	var l roster.Loadout
	l.Assign(2)
	l.Choose(1)
	first := l.Index()
	l.Release()
	if first != 2 || l.Index() != 1 {
		t.Errorf("%d and then %d", first, l.Index())
	}
}
