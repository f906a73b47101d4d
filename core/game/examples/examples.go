// Package examples is a game that has the three mechanics of the packages below it.
package examples

import (
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/examples/dash"
	"github.com/salient-net/salient/core/game/examples/melee"
	"github.com/salient-net/salient/core/game/examples/mine"
)

// Game has a dash, a melee attack and mines.
var Game = game.New("examples")

func init() {
	dash.Declare(Game)
	melee.Declare(Game)
	mine.Declare(Game)
}
