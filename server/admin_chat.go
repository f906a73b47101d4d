package server

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/salient-net/salient/core/common/admincmd"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/server/internal/ops/admin"
	"github.com/salient-net/salient/server/internal/ops/admins"
)

const (
	// maxWaitingChatCommands is far more than admins type while a map loads. Any more are dropped.
	maxWaitingChatCommands = 64
	// maxChatReplyLines and maxChatReplyBytes limit an answer in chat, and each of its lines.
	maxChatReplyLines = 12
	maxChatReplyBytes = 256
)

// columnGap matches the padding between columns, which chat's font would not align.
var columnGap = regexp.MustCompile(` {2,}`)

// An adminChat takes commands from the chat of players who are linked to an admin, and runs them off the tick loop.
type adminChat struct {
	admins  *admins.List
	waiting chan chatLine
}

type chatLine struct {
	from Presence
	text string
}

func newAdminChat(list *admins.List) *adminChat {
	return &adminChat{list, make(chan chatLine, maxWaitingChatCommands)}
}

func (c *adminChat) isAdmin(identity string) bool {
	_, linked := c.admins.Linked(identity)
	return linked
}

// take runs on the tick loop. It leaves a line that names no command, as that may be for the game's own hook.
func (c *adminChat) take(from Presence, line string) (taken bool) {
	text, slashed := strings.CutPrefix(line, "/")
	name, _, _ := strings.Cut(text, " ")
	if !slashed || admincmd.Find(strings.ToLower(name)) == nil || !c.isAdmin(from.LastingID) {
		return false
	}
	select {
	case c.waiting <- chatLine{from, text}:
	default:
	}
	return true
}

// serve runs the commands in order, and learns of links that other servers have made, until stop is called.
func (c *adminChat) serve(commands *admin.Service, s *Server) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		for ticks := time.Tick(superviseInterval); ctx.Err() == nil; {
			select {
			case <-ctx.Done():
			case <-ticks:
				c.admins.Refresh()
			case line := <-c.waiting:
				reply, _ := commands.RunLine(ctx, commands.Chat(line.from.Person()), line.text)
				s.answerInChat(line.from.LastingID, reply)
			}
		}
	}()
	return func() {
		cancel()
		select {
		case <-done:
		case <-time.After(stuckAfter): // the disk or the tick loop hangs, which others report
		}
	}
}

// answerInChat finds the player by identity, since their id may have become another's.
func (s *Server) answerInChat(identity, reply string) {
	lines := strings.Split(reply, "\n")
	if shown := maxChatReplyLines - 1; len(lines) > maxChatReplyLines {
		lines = append(lines[:shown], fmt.Sprintf("and %d more lines", len(lines)-shown))
	}
	// An answer to a player who has left, or is loading a map, is lost.
	_ = s.whileOpen(func() error {
		for _, p := range s.session.Players() {
			if p.LastingID != identity {
				continue
			}
			for _, line := range lines {
				line = wire.Printable(columnGap.ReplaceAllString(line, "  "))
				_ = s.session.Say(Player(p.ID), strings.ToValidUTF8(line[:min(len(line), maxChatReplyBytes)], ""))
			}
		}
		return nil
	})
}
