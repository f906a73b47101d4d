package sim

import "errors"

// Twin returns a new world with the level, the rules and the game of another, for another goroutine. It has one worker.
func (internal) Twin(w *World) (*World, error) {
	if w.game.Twin == nil {
		return nil, errors.New("the world was not made by package game")
	}
	return w.game.Twin()
}
