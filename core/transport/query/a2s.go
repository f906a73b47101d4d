package query

import (
	"fmt"
	"strconv"

	"github.com/salient-net/salient/core/transport/a2s"
)

// a2sReply tells what the status query does, in the terms of A2S.
func (s *Status) a2sReply(kind a2s.Kind) []byte {
	switch kind {
	case a2s.KindInfo:
		return s.a2sInfo().Encode()
	case a2s.KindPlayers:
		players := make([]a2s.Player, len(s.Roster))
		for i, p := range s.Roster {
			players[i] = a2s.Player{Name: p.Name, Score: p.Score, Connected: p.Connected, Bot: p.Bot}
		}
		return a2s.EncodePlayers(players)
	default:
		return a2s.EncodeRules(s.a2sRules())
	}
}

func (s *Status) a2sInfo() a2s.Info {
	// These are the tags in which Rust's servers give counts that may not fit a byte.
	keywords := []string{fmt.Sprint("cp", s.Players), fmt.Sprint("mp", s.Slots), fmt.Sprint("qp", s.Queued), s.Mode}
	if s.Voice {
		keywords = append(keywords, "voice")
	}
	return a2s.Info{
		Name: s.Name, Map: s.Map, Folder: "salient", Game: s.Game, Version: strconv.Itoa(s.GameVersion),
		Players: s.Players, Bots: s.Bots, Slots: s.Slots, Password: s.Password, Keywords: keywords,
	}
}

func (s *Status) a2sRules() (rules []a2s.Rule) {
	add := func(name string, value any) {
		rules = append(rules, a2s.Rule{Name: name, Value: fmt.Sprint(value)})
	}
	addFlag := func(name string, set bool) {
		if set {
			add(name, 1)
		} else {
			add(name, 0)
		}
	}
	add("mode", s.Mode)
	add("phase", s.Phase)
	add("game_hash", s.GameHash)
	add("teams", s.Teams)
	add("players", s.Players)
	add("bots", s.Bots)
	add("loading", s.Loading)
	add("slots", s.Slots)
	add("reserved_slots", s.ReservedSlots)
	add("queued", s.Queued)
	add("queue_length", s.QueueLength)
	addFlag("password", s.Password)
	addFlag("draining", s.Draining)
	addFlag("voice", s.Voice)
	return rules
}
