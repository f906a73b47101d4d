package client

// announceTriggers compares where the player is with what the game was last told. So entering and
// leaving take turns whatever is replayed, and cost nothing on the wire.
func (s *Session) announceTriggers() {
	p := &s.predictor
	for i := range p.inside {
		s.setInside(i, s.world.InTrigger(p.player(p.history.Newest()), i))
	}
}

// leaveTriggers is for the end of a match, or of the player's part in it.
func (s *Session) leaveTriggers() {
	for i := range s.predictor.inside {
		s.setInside(i, false)
	}
}

func (s *Session) setInside(trigger int, inside bool) {
	p := &s.predictor
	if p.inside[trigger] == inside {
		return
	}
	event := Event{Kind: TriggerLeft, Actor: p.id, Name: s.world.Level().Fixtures().Triggers[trigger].Name}
	p.inside[trigger] = inside
	if inside {
		event.Kind = TriggerEntered
	}
	s.events.add(event)
}
