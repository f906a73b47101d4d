package moderation

import (
	"fmt"
	"strings"
	"time"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// This file tells players things. One who is not in the match, or whose backlog is full, is not told.

// tell sends one player a line of chat, or several if it is long.
func (m *Moderator) tell(c *roster.Client, text string) {
	text = wire.Printable(text)
	for text != "" {
		line := shorten(text, wire.MaxChatBytes)
		if space := strings.LastIndexByte(line, ' '); len(line) < len(text) && space > 0 {
			line = line[:space]
		}
		_ = m.Post.Say(roster.Player(c.ID), line)
		text = strings.TrimLeft(text[len(line):], " ")
	}
}

func (m *Moderator) send(c *roster.Client, name string, data []byte) {
	_ = m.Post.Send(roster.Player(c.ID), name, data)
}

// notify sends a notice, for the game's interface, and its text as a line of chat, for a game that shows no notices.
func (m *Moderator) notify(c *roster.Client, n match.Notice) {
	m.tell(c, n.Text)
	m.send(c, match.NoticeMessage, n.JSON())
}

// shorten cuts valid UTF-8 to a number of bytes.
func shorten(text string, maxBytes int) string {
	return strings.ToValidUTF8(text[:min(len(text), maxBytes)], "")
}

// spell gives a time in the largest unit of which it has at least two, rounded up.
func spell(d time.Duration) string {
	size, name := time.Second, "seconds"
	switch {
	case d <= time.Second:
		return "1 second"
	case d >= 48*time.Hour:
		size, name = 24*time.Hour, "days"
	case d >= 2*time.Hour:
		size, name = time.Hour, "hours"
	case d >= 2*time.Minute:
		size, name = time.Minute, "minutes"
	}
	return fmt.Sprint(int64((d+size-1)/size), " ", name)
}
