// Command libtestgame is the Godot library of the game that the tests declare.
package main

import (
	"github.com/salient-net/salient/gdext"
	"github.com/salient-net/salient/gdext/internal/testgame"
)

func init() { gdext.Register(testgame.Game) }

func main() {}
