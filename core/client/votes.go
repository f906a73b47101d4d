package client

import (
	"slices"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
)

// maxVotes bounds what a server can make a client keep. A real one has a player in two votes at most.
const maxVotes = 8

// withVote returns the running votes as they are after a match.VoteMessage. It does not change its argument.
func withVote(running []match.Vote, data []byte) ([]match.Vote, error) {
	vote, err := match.ParseVote(data)
	if err != nil {
		return running, err
	}
	vote.TargetName = wire.Printable(vote.TargetName)
	vote.Reason = wire.Printable(vote.Reason)
	for i, option := range vote.Options {
		vote.Options[i] = wire.Printable(option)
	}
	running = slices.Clone(running)
	at := slices.IndexFunc(running, func(other match.Vote) bool { return other.ID == vote.ID })
	switch {
	case at >= 0 && vote.Outcome != "":
		running = slices.Delete(running, at, at+1)
	case at >= 0:
		running[at] = vote
	case vote.Outcome == "" && len(running) < maxVotes:
		running = append(running, vote)
	}
	return running, nil
}
