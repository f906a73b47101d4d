package referee

import (
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A keptPlace is where a client's next first spawn is, if set.
type keptPlace struct {
	level.Spawn
	set bool
}

// KeepPlaces has each living player start the next match where they stand now. That match must be on the same map.
// One who has yet to spawn at a kept place still keeps it.
func (r *Referee) KeepPlaces() {
	for _, c := range r.roster.Slots() {
		if c == nil {
			continue
		}
		if body := r.history.Newest().Player(c.ID); body != nil && body.Alive() {
			*r.places.Of(c) = keptPlace{level.Spawn{Feet: body.Feet, Yaw: body.Yaw}, true}
		}
	}
}

// ForgetPlaces undoes KeepPlaces.
func (r *Referee) ForgetPlaces() {
	for _, c := range r.roster.Connected() {
		*r.places.Of(c) = keptPlace{}
	}
}

// takePlace returns a client's kept place, once.
func (r *Referee) takePlace(c *roster.Client) (_ level.Spawn, ok bool) {
	kept := *r.places.Of(c)
	*r.places.Of(c) = keptPlace{}
	return kept.Spawn, kept.set
}
