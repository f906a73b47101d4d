package moderation

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/server/internal/match/roster"
)

var errNoMaps = errors.New("the server has no other maps to choose from")

// mapVote returns the one that is running, or nil.
func (m *Moderator) mapVote() *vote {
	for _, v := range m.votes.running {
		if v.Kind == match.MapVote {
			return v
		}
	}
	return nil
}

// maps returns those that may be voted for.
func (m *Moderator) maps() ([]string, error) {
	if m.Host.Maps == nil || m.Host.ChooseMap == nil {
		return nil, errNoMaps
	}
	if all := m.Host.Maps(); len(all) > 1 {
		return all, nil
	}
	return nil, errNoMaps
}

func (m *Moderator) listMaps(c *roster.Client, _ string) error {
	all, err := m.maps()
	if err == nil {
		m.tell(c, shorten("Maps: "+strings.Join(all, ", "), 4*wire.MaxChatBytes))
	}
	return err
}

// StartMapVote holds a vote for the next map, which one ballot can decide. It heeds no cooldown.
func (m *Moderator) StartMapVote() error {
	all, err := m.maps()
	if err != nil {
		return err
	}
	if m.mapVote() != nil {
		return errors.New("a vote for the next map is running already")
	}
	v := m.newMapVote(all)
	v.Needed = 1
	m.startVote(v, nil, "Vote for the next map: "+v.menu())
	return nil
}

// callMapVote starts a vote, or joins the one that is running. If a map is named, the player votes for it.
func (m *Moderator) callMapVote(c *roster.Client, name string) error {
	if v := m.mapVote(); v != nil {
		return m.castForMap(v, c, name)
	}
	all, err := m.maps()
	wait := m.waitFor(cooldown{deed: votingOnMaps})
	switch {
	case !m.settings.VoteMap:
		return errors.New("this server lets no player call a vote for the next map")
	case err != nil:
		return err
	case m.votes.mapChosen:
		return errors.New("the next map has been voted for already")
	case wait > 0:
		return fmt.Errorf("there has just been a vote for the next map: wait %s", spell(wait))
	}
	named := findMap(all, name)
	if named < 0 && name != "" {
		return errors.New("no one map has that name: !maps lists them")
	}
	if err := m.chargeCaller(c); err != nil {
		return err
	}
	if last := match.MaxVoteOptions - 1; named > last { // the caller's choice is always among the options
		all = append(all[:last:last], all[named])
		named = last
	}
	v := m.newMapVote(all)
	v.Needed = max(share(v.undecided, m.settings.VoteMapPercent), 1)
	if named >= 0 {
		_ = v.cast(c.LastingID, named) // the first ballot always counts
	}
	m.startVote(v, c, c.Name+" calls a vote for the next map: "+v.menu())
	return nil
}

func (m *Moderator) castForMap(v *vote, c *roster.Client, name string) error {
	option := findMap(v.maps, name)
	if number, err := strconv.Atoi(name); err == nil && 1 <= number && number <= len(v.maps) {
		option = number - 1
	}
	if option < 0 {
		return errors.New("a vote is running: " + v.menu())
	}
	err := m.cast(v, c, option)
	if err == nil {
		m.tell(c, "Your vote is counted: "+v.Options[option])
	}
	return err
}

func (m *Moderator) newMapVote(all []string) *vote {
	all = all[:min(len(all), match.MaxVoteOptions)]
	options := make([]string, len(all))
	for i, name := range all {
		options[i] = shorten(wire.Printable(name), match.MaxOptionBytes)
	}
	v := newVote(match.MapVote, options)
	v.maps = all
	for _, c := range m.Roster.Connected() {
		if c.HasSeat() {
			v.enrol(c, m.settings.VotesPerAddress)
		}
	}
	return v
}

// fitIntoResults has a map vote end a second before the results do, as the next map then starts to load.
func (m *Moderator) fitIntoResults(v *vote, state *match.State) {
	// LeftS is rounded up, so the earliest of these estimates is the true one.
	endsAt := m.now + time.Duration(state.LeftS-1)*time.Second
	v.changed = v.changed || endsAt < v.endsAt-time.Second
	v.endsAt = min(v.endsAt, endsAt)
}

// menu lists the options, each with what to type for it.
func (v *vote) menu() string {
	var options []string
	for i, name := range v.Options {
		options = append(options, fmt.Sprintf("!%d for %s", i+1, name))
	}
	return "type " + strings.Join(options, ", ")
}

// findMap returns the position of the map with a name, in any case, or else of the only one that has it as a part, or
// -1.
func findMap(all []string, name string) int {
	if whole := slices.IndexFunc(all, func(other string) bool { return strings.EqualFold(other, name) }); whole >= 0 {
		return whole
	}
	found := -1
	for i, other := range all {
		if name == "" || !strings.Contains(strings.ToLower(other), strings.ToLower(name)) {
			continue
		}
		if found >= 0 {
			return -1
		}
		found = i
	}
	return found
}
