package gdext

import (
	"errors"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/godot"
)

func (c *salientLink) sendChat(text string, teamOnly bool) godot.Array {
	return c.send(func(s *client.Session) error {
		if teamOnly {
			return s.ChatToTeam(text)
		}
		return s.Chat(text)
	})
}

func (c *salientLink) sendMessage(name string, data []byte) godot.Array {
	return c.send(func(s *client.Session) error { return s.Send(name, data) })
}

func (c *salientLink) sendSquadChat(text string) godot.Array {
	return c.send(func(s *client.Session) error { return s.ChatToSquad(text) })
}

func (c *salientLink) sendToPlayers(to match.Audience, name string, data []byte) godot.Array {
	return c.send(func(s *client.Session) error { return s.SendToPlayers(to, name, data) })
}

func (c *salientLink) sendToPlayer(id sim.ID, name string, data []byte) godot.Array {
	return c.send(func(s *client.Session) error { return s.SendToPlayer(id, name, data) })
}

// send returns an empty result on success. Otherwise it returns the reason, and whether a retry may succeed soon.
func (c *salientLink) send(send func(*client.Session) error) godot.Array {
	err := client.ErrNotPlaying
	if c.link != nil {
		err = c.link.Send(send)
	}
	return refusal(err)
}

func refusal(err error) godot.Array {
	if err == nil {
		return nil
	}
	return godot.Array{err.Error(), errors.Is(err, client.ErrTooFast)}
}

func messageSignal(m *client.Message) godot.Array {
	switch m.Kind {
	case client.GameMessage:
		return godot.Array{"message_received", m.Name, m.Data}
	case client.PlayerMessage:
		return godot.Array{"player_message_received", m.From, m.Name, m.Data}
	case client.SquadChat:
		return godot.Array{"squad_chat_received", m.From, m.Name, m.Text}
	case client.Missed:
		return godot.Array{"messages_missed", m.Count}
	default:
		return godot.Array{"chat_received", m.From, m.Name, m.Text, m.Kind == client.TeamChat}
	}
}
