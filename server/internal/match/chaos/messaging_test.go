//go:build cgo

package chaos

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/messaging"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// This file checks that chat and the game's messages arrive once and in order, both ways.

// marked is the prefix of every text that the test sends, which sets them apart from a mode's.
const marked = "#"

type mail struct {
	// chats and games are what the client has sent and the server has yet to see. Each keeps its own order.
	chats, games []string
	// letters are the messages that the client has yet to get.
	letters []letter
}

type letter struct {
	kind       client.MessageKind
	from       sim.ID
	name, text string
}

func (l letter) String() string {
	return fmt.Sprintf("%q of kind %d from %#x, %q", strings.TrimRight(l.text, "."), l.kind, l.from, l.name)
}

// newText returns a text that is unique in the run.
func (r *run) newText(author string, padding int) string {
	r.counts["texts written"]++
	return fmt.Sprint(marked, author, " ", r.counts["texts written"], strings.Repeat(".", padding))
}

func (r *run) accepted(err error) bool {
	if !errors.Is(err, client.ErrTooFast) {
		r.must(err)
	}
	return err == nil
}

func (r *run) chat(v *visit, d dice) {
	for range pick(d, 1, 1, 5) {
		if text := r.newText(v.name, pick(d, 0, 200)); r.accepted(pick(d, v.Chat, v.ChatToTeam)(text)) {
			v.chats = append(v.chats, text)
		}
	}
}

func (r *run) message(v *visit, d dice) {
	for range pick(d, 1, 3, 25) {
		if text := r.newText(v.name, pick(d, 0, 0, 0, 1000)); r.accepted(v.Send(marked, []byte(text))) {
			v.games = append(v.games, text)
		}
	}
}

// announce has the game's code write to some of the players.
func (s *server) announce(d dice) {
	for range pick(d, 1, 1, 4) {
		who := s.anyone(d)
		to := roster.Player(who.ID)
		has := func(v *visit) bool { return v.id == who.ID }
		switch d.IntN(3) {
		case 0:
			to = roster.Everyone()
			has = func(*visit) bool { return true }
		case 1:
			if who.Team == sim.Solo {
				break
			}
			to = roster.Team(who.Team)
			has = func(v *visit) bool { return v.team == who.Team }
		}
		if d.oneIn(2) {
			text := s.newText("server", 0)
			s.must(s.Say(to, text))
			s.oweLetter(letter{kind: client.ServerText, text: text}, has)
		} else {
			text := s.newText("server", pick(d, 0, 0, 1000))
			s.must(s.Send(to, marked, []byte(text)))
			s.oweLetter(letter{kind: client.GameMessage, name: marked, text: text}, has)
		}
	}
}

// oweLetter records that an audience must get a message. A game's message is for those in the match. Text is also for
// those who are still loading it after the previous match.
func (s *server) oweLetter(l letter, has func(*visit) bool) {
	for _, v := range s.visits {
		inMatch := slices.ContainsFunc(s.roster, func(m roster.Member) bool { return m.ID == v.id })
		if v.seated && v.id != 0 && has(v) && (inMatch || l.kind != client.GameMessage) {
			v.letters = append(v.letters, l)
			s.countIf(!inMatch, "chat between matches")
		}
	}
}

// sortMail is the session's Config.Mail.
func (s *server) sortMail(_ messaging.Post, received []messaging.Message) {
	for _, m := range received {
		text := m.Text + string(m.Data)
		author, _, _ := strings.Cut(strings.TrimPrefix(text, marked), " ")
		v := s.named(author)
		if v == nil {
			s.fail("the server got what no one sent: %+v", m)
		}
		sent := &v.chats
		switch m.Kind {
		case messaging.AllChat:
			s.oweLetter(letter{client.AllChat, m.From, v.name, text}, func(*visit) bool { return true })
		case messaging.TeamChat:
			s.oweLetter(letter{client.TeamChat, m.From, v.name, text}, func(v *visit) bool { return v.team.Allied(m.Team) || v.id == m.From })
		default:
			sent = &v.games
		}
		if len(*sent) == 0 || (*sent)[0] != text {
			v.fail("sent %.20q, and the server got %.20q", *sent, text)
		}
		*sent = (*sent)[1:]
		s.counts["messages to the server"]++
	}
}

func (v *visit) checkMessages() {
	for _, m := range v.Messages() {
		got := letter{m.Kind, m.From, m.Name, m.Text + string(m.Data)}
		if m.Kind == client.GameMessage && strings.HasPrefix(m.Name, match.Prefix) || m.Kind == client.ServerText && !strings.HasPrefix(m.Text, marked) {
			continue
		}
		if len(v.letters) == 0 || v.letters[0] != got {
			v.fail("got the message %v, and is owed %v", got, v.letters)
		}
		v.letters = v.letters[1:]
		v.r.counts["messages to clients"]++
	}
}
