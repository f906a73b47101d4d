package moderation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// showInterval is the least time between two messages with a vote's counts.
const showInterval = time.Second

// votes has what runs: at most one kick vote for each team, so that no team can block another's, and one map vote.
type votes struct {
	running []*vote
	lastID  int
	// mapChosen is set once a vote has chosen the map that follows this match, and endVoteHeld once the vote at its end
	// has been tried.
	mapChosen, endVoteHeld bool
}

// Votes returns those that are running.
func (m *Moderator) Votes() (all []match.Vote) {
	for _, v := range m.votes.running {
		view := v.viewOf("", m.now)
		view.Options = slices.Clone(view.Options)
		view.Counts = slices.Clone(view.Counts)
		all = append(all, view)
	}
	return all
}

// CancelVotes ends every running vote with no result, and returns how many there were.
func (m *Moderator) CancelVotes() int {
	count := len(m.votes.running)
	for len(m.votes.running) > 0 {
		m.endVote(m.votes.running[0], match.Cancelled, 0)
	}
	return count
}

// beginVotes lets a kick vote go on into a new match, so that a change of map saves no one.
func (m *Moderator) beginVotes() {
	if v := m.mapVote(); v != nil {
		m.endVote(v, match.Cancelled, 0)
	}
	m.votes.mapChosen = false
	m.votes.endVoteHeld = false
}

// callKickVote puts it to the target's team alone, so that no team can vote out the other's best player.
func (m *Moderator) callKickVote(c, target *roster.Client, reason string) error {
	targetWait := m.waitFor(cooldown{deed: beingVotedOn, identity: target.LastingID})
	switch {
	case !m.settings.VoteKick:
		return errors.New("this server has no votes to kick")
	case target == c:
		return errors.New("you cannot call a vote against yourself")
	case target.Bot:
		return errors.New("that is one of the server's bots, and makes way for any player who joins")
	case target.Team != c.Team:
		return errors.New("only a player's own team can vote them out: use !report")
	case m.isAdmin(target):
		return errors.New("that player cannot be voted out")
	case slices.ContainsFunc(m.votes.running, func(v *vote) bool {
		return v.Kind == match.KickVote && (v.team == c.Team || v.concerns(c) || v.concerns(target))
	}):
		return errors.New("a vote to kick is running already")
	case targetWait > 0:
		return fmt.Errorf("there has just been a vote on that player: wait %s", spell(targetWait))
	}
	v := newVote(match.KickVote, []string{"yes", "no"})
	for _, other := range m.Roster.Connected() {
		if other.HasSeat() && other != target && other.Team == c.Team {
			v.enrol(other, m.settings.VotesPerAddress)
		}
	}
	v.Needed = max(share(v.undecided, m.settings.VoteKickPercent), m.settings.VoteKickMin, 1)
	if v.undecided < v.Needed {
		return fmt.Errorf("a kick needs %d votes, and only %d can be cast", v.Needed, v.undecided)
	}
	if err := m.chargeCaller(c); err != nil {
		return err
	}
	v.target = target.Person()
	v.team = target.Team
	v.banFor = m.settings.VoteKickBan
	v.Target = target.ID
	v.TargetName = target.Name
	v.Reason = m.screenReason(c, reason)
	_ = v.cast(c.LastingID, match.Yes) // the first ballot always counts
	m.startVote(v, c, fmt.Sprintf("%s calls a vote to kick %s. Type !yes or !no.", c.Name, v.subject()))
	return nil
}

// screenReason returns what the others are shown of a caller's reason, which is no way around a mute or the filter.
func (m *Moderator) screenReason(c *roster.Client, reason string) string {
	masked, found := m.words.Mask(shorten(reason, match.MaxVoteReasonBytes))
	if c.Muted || found && m.settings.FilterAction == Withhold {
		return ""
	}
	return masked
}

// chargeCaller starts the cooldown of a player who calls a vote, or returns how long the last has yet to run.
func (m *Moderator) chargeCaller(c *roster.Client) error {
	if wait := m.cooldownOf(calling, c); wait > 0 {
		return fmt.Errorf("you can call another vote in %s", spell(wait))
	}
	m.startCooldown(calling, c, m.settings.VoteCooldown)
	return nil
}

// subject says what a vote is about.
func (v *vote) subject() string {
	switch {
	case v.Kind == match.MapVote:
		return strings.Join(v.Options, ", ")
	case v.Reason != "":
		return fmt.Sprintf("%s (%s)", v.TargetName, v.Reason)
	}
	return v.TargetName
}

// startVote opens a vote. caller is nil if the server or an admin has called it.
func (m *Moderator) startVote(v *vote, caller *roster.Client, announcement string) {
	m.votes.lastID++
	v.ID = m.votes.lastID
	v.caller = caller.Person()
	v.Caller = v.caller.ID
	v.endsAt = m.now + cmp.Or(m.settings.VoteTime, DefaultSettings().VoteTime)
	m.votes.running = append(m.votes.running, v)
	m.announce(v, announcement)
	m.reportVote(v, "called")
}

func (m *Moderator) cast(v *vote, c *roster.Client, option int) error {
	if err := v.cast(c.LastingID, option); err != nil {
		return err
	}
	m.showVote(v, c)
	return nil
}

// runVotes ends the votes that are decided, and sends the counts of the others.
func (m *Moderator) runVotes() {
	state := m.State()
	if state.Phase == match.Results && m.settings.VoteMapAtEnd && !m.votes.endVoteHeld {
		m.votes.endVoteHeld = true
		if !m.votes.mapChosen {
			_ = m.StartMapVote() // with one running, or nothing to choose from, none is needed
		}
	}
	for i := len(m.votes.running) - 1; i >= 0; i-- {
		v := m.votes.running[i]
		if v.Kind == match.MapVote && state.Phase == match.Results {
			m.fitIntoResults(v, state)
		}
		if outcome, winner := v.result(m.now >= v.endsAt); outcome != "" {
			m.endVote(v, outcome, winner)
		} else if v.changed && m.now >= v.showAt {
			m.announce(v, "")
		}
	}
}

func (m *Moderator) endVote(v *vote, outcome match.Outcome, winner int) {
	m.votes.running = slices.DeleteFunc(m.votes.running, func(other *vote) bool { return other == v })
	if outcome == match.Passed && v.Kind == match.MapVote && !m.Host.ChooseMap(v.maps[winner]) {
		outcome, winner = match.Cancelled, 0 // a reload has taken it out of the rotation
	}
	v.Outcome = outcome
	v.Winner = winner
	m.announce(v, v.conclusion())
	if outcome == match.Passed {
		m.reportVote(v, "passed")
	} else {
		m.reportVote(v, "failed")
	}
	switch {
	case v.Kind == match.MapVote:
		m.votes.mapChosen = m.votes.mapChosen || outcome == match.Passed
		m.cooldowns[cooldown{deed: votingOnMaps}] = m.now + m.settings.VoteCooldown
	case outcome != match.Passed:
		m.cooldowns[cooldown{deed: beingVotedOn, identity: v.target.Identity}] = m.now + m.settings.VoteCooldown
	case v.banFor == 0:
		m.kick(v.target, "losing a vote")
	default:
		m.ban(Ban{Who: v.target, Reason: strings.TrimSuffix("voted out: "+v.Reason, ": "), For: v.banFor, Local: true})
	}
}

// conclusion is the line of chat that ends a vote.
func (v *vote) conclusion() string {
	switch {
	case v.Kind == match.KickVote && v.Outcome == match.Cancelled:
		return fmt.Sprintf("The vote to kick %s is cancelled.", v.TargetName)
	case v.Kind == match.KickVote:
		return fmt.Sprintf("The vote to kick %s has %s, with %d for and %d against.", v.TargetName, v.Outcome, v.Counts[match.Yes], v.Counts[match.No])
	case v.Outcome == match.Passed:
		return fmt.Sprintf("The next map is %s.", v.Options[v.Winner])
	case v.Outcome == match.Failed:
		return "Too few voted for a map, so the rotation goes on."
	}
	return "The vote for the next map is cancelled."
}

// announce sends a vote's state, and any line of chat, to all whom it concerns.
func (m *Moderator) announce(v *vote, line string) {
	v.changed = false
	v.showAt = m.now + showInterval
	for _, c := range m.Roster.Connected() {
		if v.concerns(c) && c.Stage == roster.Playing {
			m.tell(c, line)
			m.showVote(v, c)
		}
	}
}

func (m *Moderator) showVote(v *vote, c *roster.Client) {
	if v.concerns(c) {
		view := v.viewOf(c.LastingID, m.now)
		m.send(c, match.VoteMessage, view.JSON())
	}
}

func (m *Moderator) reportVote(v *vote, action string) {
	details := map[string]any{"vote": v.ID, "kind": string(v.Kind), "needed": v.Needed}
	text := v.subject()
	if v.Outcome != "" {
		details["outcome"] = string(v.Outcome)
		details["counts"] = slices.Clone(v.Counts)
	}
	if v.Outcome == match.Passed && v.Kind == match.MapVote {
		text = v.maps[v.Winner]
	}
	m.Evidence.Report(evidence.Event{Kind: evidence.Vote, Action: action, Player: v.caller, Target: v.target, Text: text, Details: details})
}
