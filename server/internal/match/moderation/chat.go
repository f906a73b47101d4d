package moderation

import (
	"strings"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A Line is a line of chat.
type Line struct {
	// From may have left since.
	From *roster.Client
	// Channel is "all", "team" or "squad".
	Channel string
	Text    string
}

// ScreenChat is the first to see a line. It runs it if it is a command, and otherwise applies mutes and the word
// filter. If pass is set, the game's code and the players are to get shown, and ReportChat must follow.
func (m *Moderator) ScreenChat(line Line) (shown string, pass bool) {
	c := line.From
	m.NoteActivity(c)
	if m.runCommand(c, strings.TrimSpace(line.Text)) {
		return "", false
	}
	if c.Muted {
		m.tell(c, "No one saw that, as you are "+m.players.Of(c).muteNotice)
		m.reportChat(line, map[string]any{"withheld": "muted"})
		return "", false
	}
	shown, found := m.words.Mask(line.Text)
	if found && m.settings.FilterAction == Withhold {
		m.tell(c, "No one saw that, as it has a word that this server does not allow.")
		m.reportChat(line, map[string]any{"withheld": "filter"})
		return "", false
	}
	return shown, true
}

// ReportChat records a line as it was written, with what became of it in the filter and in the game's code.
func (m *Moderator) ReportChat(line Line, shown string, withheld bool) {
	switch {
	case withheld:
		m.reportChat(line, map[string]any{"withheld": "game"})
	case shown != line.Text:
		m.reportChat(line, map[string]any{"shown": shown})
	default:
		m.reportChat(line, nil)
	}
}

func (m *Moderator) reportChat(line Line, details map[string]any) {
	m.Evidence.Report(evidence.Event{Kind: evidence.Chat, Action: line.Channel, Player: line.From.Person(), Text: line.Text, Details: details})
}

// MaySendToPlayers reports whether a client's messages to other players are passed on. The server cannot tell which of
// them carry text.
func (m *Moderator) MaySendToPlayers(c *roster.Client) bool {
	return !c.Muted || !m.settings.MuteMessages
}

// RefreshMutes asks the Host again who is muted, and tells those for whom that has changed.
func (m *Moderator) RefreshMutes() {
	for _, c := range m.Roster.Connected() {
		if c.HasSeat() && m.refreshMute(c) && c.Stage == roster.Playing {
			m.notifyMute(c)
		}
	}
}

func (m *Moderator) refreshMute(c *roster.Client) (changed bool) {
	if m.Host.FindMute == nil {
		return false
	}
	p := m.players.Of(c)
	before := p.muteNotice
	p.muteNotice, c.Muted = m.Host.FindMute(c.LastingID)
	return p.muteNotice != before
}

func (m *Moderator) notifyMute(c *roster.Client) {
	if c.Muted {
		m.notify(c, match.Notice{Kind: match.Muted, Text: "You are " + m.players.Of(c).muteNotice})
	} else {
		m.notify(c, match.Notice{Kind: match.Unmuted, Text: "You are no longer muted."})
	}
}
