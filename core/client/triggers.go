package client

// announceTriggers compares where the player is with what the game was last told. So entering and
// leaving take turns whatever is replayed, and cost nothing on the wire.
func (s *Session) announceTriggers() {
	p := &s.predictor
	for i, was := range p.inside {
		if p.inside[i] = s.world.InTrigger(p.player(p.history.Newest()), i); p.inside[i] != was {
			event := Event{Kind: TriggerEntered, Actor: p.id, Name: s.world.Level().Fixtures().Triggers[i].Name}
			if was {
				event.Kind = TriggerLeft
			}
			s.events.add(event)
		}
	}
}
