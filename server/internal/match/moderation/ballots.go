package moderation

import (
	"errors"
	"net/netip"
	"slices"
	"time"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A vote counts ballots. Who may vote is fixed when it is called, so that joining, leaving or changing teams gains
// nothing.
type vote struct {
	// Vote is what every player is told alike.
	match.Vote
	// caller is zero if no player has called it. target and team are set for a kick.
	caller, target evidence.Person
	team           sim.Team
	// banFor is how long a kicked player is kept out, and maps has a map vote's options in full.
	banFor time.Duration
	maps   []string

	voters map[string]*voter
	// ballotsLeft has how many more ballots count from each network, and undecided is their sum.
	ballotsLeft map[netip.Prefix]int
	undecided   int

	endsAt time.Duration
	// showAt is when the players are next told the counts, if those have changed.
	showAt  time.Duration
	changed bool
}

type voter struct {
	network netip.Prefix
	choice  int
}

func newVote(kind match.VoteKind, options []string) *vote {
	return &vote{
		Vote:   match.Vote{Kind: kind, Options: options, Counts: make([]int, len(options)), Choice: match.NoChoice},
		voters: map[string]*voter{}, ballotsLeft: map[netip.Prefix]int{},
	}
}

// enrol lets a client vote. At most perNetwork ballots count from its network, unless that is zero.
func (v *vote) enrol(c *roster.Client, perNetwork int) {
	network := networkOf(c)
	v.voters[c.LastingID] = &voter{network, match.NoChoice}
	if perNetwork == 0 || !network.IsValid() || v.ballotsLeft[network] < perNetwork {
		v.ballotsLeft[network]++
		v.undecided++
	}
}

// concerns reports whether a client is told of the vote.
func (v *vote) concerns(c *roster.Client) bool {
	return c.HasSeat() && (v.voters[c.LastingID] != nil || c.LastingID == v.target.Identity)
}

// Why a player cannot vote.
var (
	errNoVoter      = errors.New("you have no say in this vote")
	errVoted        = errors.New("you have voted already")
	errAddressVoted = errors.New("others at your address have used up its votes")
)

// mayVote returns why an identity cannot cast a ballot, or nil.
func (v *vote) mayVote(identity string) error {
	switch who := v.voters[identity]; {
	case who == nil:
		return errNoVoter
	case who.choice != match.NoChoice:
		return errVoted
	case v.ballotsLeft[who.network] == 0:
		return errAddressVoted
	}
	return nil
}

func (v *vote) cast(identity string, option int) error {
	if option < 0 || option >= len(v.Options) {
		return errors.New("the vote has no such option")
	}
	if err := v.mayVote(identity); err != nil {
		return err
	}
	who := v.voters[identity]
	who.choice = option
	v.ballotsLeft[who.network]--
	v.undecided--
	v.Counts[option]++
	v.changed = true
	return nil
}

// result returns the outcome, which is empty while the ballots that are still to come could change it. If closed is
// set, no more come. Of maps with equal counts, the first wins.
func (v *vote) result(closed bool) (outcome match.Outcome, winner int) {
	undecided := v.undecided
	if closed {
		undecided = 0
	}
	if v.Kind == match.KickVote {
		yes, no := v.Counts[match.Yes], v.Counts[match.No]
		switch {
		case yes >= v.Needed && yes > no+undecided:
			return match.Passed, match.Yes
		case yes+undecided < v.Needed || yes+undecided <= no:
			return match.Failed, 0
		}
		return "", 0
	}
	total := 0
	for _, count := range v.Counts {
		total += count
	}
	switch {
	case undecided > 0:
		return "", 0
	case total < v.Needed:
		return match.Failed, 0
	}
	return match.Passed, slices.Index(v.Counts, slices.Max(v.Counts))
}

// viewOf returns the vote as an identity is told of it. The result shares the vote's slices.
func (v *vote) viewOf(identity string, now time.Duration) match.Vote {
	view := v.Vote
	if who := v.voters[identity]; who != nil {
		view.Choice = who.choice
	}
	if v.Outcome == "" {
		view.CanVote = v.mayVote(identity) == nil
		view.LeftS = int(max(v.endsAt-now+time.Second-1, 0) / time.Second)
	}
	return view
}

// share returns a percentage of a count, rounded up.
func share(count, percent int) int { return (count*percent + 99) / 100 }
