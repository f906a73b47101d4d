package gdext

import "github.com/salient-net/salient/core/lobby"

// lobbyGameHash is the game_hash of this build's searches at a lobby, which is empty for the built-in game.
func (c *salientLink) lobbyGameHash() (string, error) {
	if err := c.game.Err(); err != nil {
		return "", err
	}
	return lobby.VersionOf(c.game, "").GameHash, nil
}
