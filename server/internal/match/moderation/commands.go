package moderation

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/cases"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// This file takes what players ask for, as commands in chat or as a game's motions. Its errors are shown to them.

const (
	// Motions beyond this rate are dropped. Commands have chat's own limit.
	motionsPerSecond, burstMotions = 2, 8
	// reportInterval is the least time between two reports from one player or one address.
	reportInterval = 30 * time.Second
	// maxListed is how many players an answer names.
	maxListed = 5
)

var errNoPlayer = errors.New("that player is not in the match")

// runCommand reports whether a line was a command. An unknown one is chat, as it may be the game's own.
func (m *Moderator) runCommand(c *roster.Client, line string) (taken bool) {
	if !strings.HasPrefix(line, "!") && !strings.HasPrefix(line, "/") {
		return false
	}
	word, rest, _ := strings.Cut(line, " ")
	if run := m.command(strings.ToLower(word)); run != nil && m.settings.ChatCommands {
		if !c.IsConnected() {
			return true
		}
		if err := run(c, strings.TrimSpace(rest)); err != nil {
			m.tell(c, strings.ToUpper(err.Error()[:1])+err.Error()[1:]+".")
		}
		return true
	}
	return m.Host.Command != nil && m.Host.Command(c.Presence(), line)
}

// command returns what a word of a player's runs, or nil.
func (m *Moderator) command(word string) func(c *roster.Client, rest string) error {
	switch word {
	case "!help":
		return m.help
	case "!votekick":
		return m.voteKickCommand
	case "!votemap":
		return m.callMapVote
	case "!maps":
		return m.listMaps
	case "!yes":
		return m.castCommand(match.KickVote, match.Yes)
	case "!no":
		return m.castCommand(match.KickVote, match.No)
	case "!forgive":
		return func(c *roster.Client, _ string) error { return m.forgive(c) }
	case "!report":
		return m.reportCommand
	}
	if len(word) == 2 && word[0] == '!' && '1' <= word[1] && word[1] < '1'+match.MaxVoteOptions && m.mapVote() != nil {
		return m.castCommand(match.MapVote, int(word[1]-'1'))
	}
	return nil
}

func (m *Moderator) help(c *roster.Client, _ string) error {
	if m.settings.VoteKick {
		m.tell(c, "!votekick NAME REASON asks your team to kick a player. Answer with !yes or !no.")
	}
	if m.settings.VoteMap {
		m.tell(c, "!votemap calls a vote for the next map, and !maps lists the maps.")
	}
	if m.settings.TeamKillMemory > 0 {
		m.tell(c, "!forgive forgives the last teammate who killed you.")
	}
	m.tell(c, "!report NAME WHAT HAPPENED tells the admins.")
	if m.isAdmin(c) {
		m.tell(c, "/help lists your commands as an admin.")
	}
	return nil
}

func (m *Moderator) voteKickCommand(c *roster.Client, rest string) error {
	if rest == "" {
		return errors.New("say whom, and why: !votekick NAME REASON")
	}
	target, reason, err := m.findPlayer(rest)
	if err != nil {
		return err
	}
	return m.callKickVote(c, target, reason)
}

func (m *Moderator) castCommand(kind match.VoteKind, option int) func(*roster.Client, string) error {
	return func(c *roster.Client, _ string) error {
		for _, v := range m.votes.running {
			if v.Kind != kind || !v.concerns(c) {
				continue
			}
			if err := m.cast(v, c, option); err != nil {
				return err
			}
			m.tell(c, "Your vote is counted: "+v.Options[option])
			return nil
		}
		return errors.New("there is no such vote for you to answer")
	}
}

func (m *Moderator) reportCommand(c *roster.Client, text string) error {
	target, _, _ := m.findPlayer(text) // a report need not start with a name
	return m.report(c, target, text)
}

// report passes a complaint on to the evidence stream, and to the admins who are playing. target may be nil.
func (m *Moderator) report(c, target *roster.Client, text string) error {
	if text == "" {
		return errors.New("say what happened: !report NAME WHAT HAPPENED")
	}
	if wait := m.cooldownOf(reporting, c); wait > 0 {
		return fmt.Errorf("you can report again in %s", spell(wait))
	}
	m.startCooldown(reporting, c, reportInterval)
	m.Evidence.Report(evidence.Event{Kind: evidence.Report, Player: c.Person(), Target: target.Person(), Text: text})
	about := ""
	if target != nil {
		about = " about " + target.Name
	}
	for _, admin := range m.Roster.Connected() {
		if admin.Stage == roster.Playing && m.isAdmin(admin) {
			m.tell(admin, fmt.Sprintf("Report from %s%s: %s", c.Name, about, text))
		}
	}
	m.tell(c, "Your report"+about+" is recorded for the admins.")
	return nil
}

// findPlayer returns the player whom a text starts with, and the rest of it. That is the longest whole name, in any
// case; or else #N for the player in slot N; or else a word that is part of only one name.
func (m *Moderator) findPlayer(text string) (found *roster.Client, rest string, err error) {
	fold := cases.Fold()
	words := strings.Fields(text)
	if len(words) == 0 {
		return nil, "", errNoPlayer
	}
	folded := strings.Fields(fold.String(text))
	var partial []*roster.Client
	longest := 0
	for _, c := range m.Roster.Slots() {
		if c == nil {
			continue
		}
		name := fold.String(c.Name)
		nameWords := strings.Fields(name)
		switch {
		case words[0] == slotLabel(c): // no name may take the place of a number
			return c, strings.Join(words[1:], " "), nil
		case len(nameWords) > longest && len(nameWords) <= len(words) && slices.Equal(nameWords, folded[:len(nameWords)]):
			found, longest = c, len(nameWords)
		case strings.Contains(name, folded[0]):
			partial = append(partial, c)
		}
	}
	switch {
	case found != nil:
		return found, strings.Join(words[longest:], " "), nil
	case len(partial) == 1:
		return partial[0], strings.Join(words[1:], " "), nil
	case len(partial) == 0:
		return nil, "", errors.New("no player has that in their name")
	}
	var listed []string
	for _, c := range partial[:min(len(partial), maxListed)] {
		listed = append(listed, slotLabel(c)+" "+c.Name)
	}
	return nil, "", fmt.Errorf("%d players match, so use more of the name, or the number: %s", len(partial), strings.Join(listed, ", "))
}

func slotLabel(c *roster.Client) string { return "#" + strconv.Itoa(c.ID.Slot()) }

// ReceiveMotion takes the data of a match.MotionMessage.
func (m *Moderator) ReceiveMotion(c *roster.Client, data []byte) {
	if !c.IsConnected() || !m.players.Of(c).motions.Allow(m.now) {
		return
	}
	m.NoteActivity(c)
	var motion match.Motion
	err := json.Unmarshal(data, &motion)
	if err != nil {
		err = errors.New("the server cannot read that request")
	} else {
		err = m.carryOut(c, motion)
	}
	if err != nil {
		m.send(c, match.RefusedMessage, match.Refusal{Request: match.VoteRequest, Reason: shorten(err.Error(), maxRefusalBytes)}.JSON())
	}
}

// maxRefusalBytes keeps a refusal within one message, however its JSON escapes it.
const maxRefusalBytes = 160

func (m *Moderator) carryOut(c *roster.Client, motion match.Motion) error {
	text := strings.TrimSpace(shorten(wire.Printable(motion.Text), wire.MaxChatBytes))
	target := m.Roster.Player(motion.Player)
	switch motion.Action {
	case match.CallKick:
		if target == nil {
			return errNoPlayer
		}
		return m.callKickVote(c, target, text)
	case match.CallMap:
		return m.callMapVote(c, text)
	case match.Cast:
		at := slices.IndexFunc(m.votes.running, func(v *vote) bool { return v.ID == motion.Vote && v.concerns(c) })
		if at < 0 {
			return errors.New("that vote is over")
		}
		return m.cast(m.votes.running[at], c, motion.Option)
	case match.Forgive:
		return m.forgive(c)
	case match.Report:
		return m.report(c, target, text)
	}
	return errors.New("the server does not know that request")
}
