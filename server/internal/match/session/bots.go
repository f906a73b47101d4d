package session

import (
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/sim"
)

// fill adds or removes one of the server's own bots, to keep Config.FillBots in the match. They have a
// slot and no connection, and always make room for a client.
func (s *Session) fill() {
	wanted := min(s.config.FillBots, s.config.MaxPlayers) - s.seated(nil)
	if len(s.clients) == 0 {
		wanted = 0
	}
	switch {
	case s.counters.Bots > max(wanted, 0):
		s.removeBot()
	case s.counters.Bots < wanted && s.counters.Players > 0 && len(s.departures) == 0:
		slot := slices.Index(s.bySlot, nil)
		seed := uint64(sim.Seed(s.seeds.bots, sim.ID(slot), s.history.Newest().Tick))
		c := &client{stage: playing, identity: identity{chosenName: fmt.Sprint("Bot ", slot+1)}, bot: bot.New(seed)}
		s.assignName(c, "")
		c.loadout = uint8(seed % uint64(len(s.welcome.Rules.Loadouts)))
		s.enter(c)
	}
}

// removeBot takes the last of the larger team, if that has one.
func (s *Session) removeBot() {
	var last *client
	sizes := s.teamSizes()
	for _, c := range s.bySlot {
		if c != nil && c.bot != nil && (last == nil || sizes[c.team] >= sizes[last.team]) {
			last = c
		}
	}
	s.leave(last, "made room")
}

func (s *Session) think(c *client, frame *sim.Frame) sim.Input {
	if frame.Player(c.id) == nil {
		return sim.Input{}
	}
	s.botView.Fill(s.world, frame, c.id.Slot())
	c.bot.SetMatch(&s.referee.match.State)
	return c.bot.Think(s.world, &s.botView).Input()
}
