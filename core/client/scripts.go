package client

import (
	"fmt"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/netcode/wire"
)

// maxCompiledGames is how many compiled games a process keeps for sessions that may yet need them.
const maxCompiledGames = 4

// serverScripts are the mechanics that a server has sent, compiled. The zero value is none.
type serverScripts struct {
	hash wire.Hash
	game *scripted.Game
}

// extend returns the game that a match is played with.
func (s serverScripts) extend(base *game.Game) *game.Game {
	if s.game == nil {
		return base
	}
	return s.game.Game
}

type compileKey struct {
	base *game.Game
	hash wire.Hash
}

// compiledGames lets the sessions of one process, such as its bots, compile the same scripts only once. It spares no
// download, so a join in virtual time is the same whatever it holds.
var compiledGames, _ = lru.New[compileKey, func() (*scripted.Game, error)](maxCompiledGames) // fails only for a size of 0

// compileScripts compiles a file of scripts that is known to have a hash. Any goroutine may call it.
func compileScripts(base *game.Game, hash wire.Hash, file []byte) (serverScripts, error) {
	compile := sync.OnceValues(func() (_ *scripted.Game, err error) {
		defer func() { // the source is a stranger's, so not even a fault in the compiler may end the player's program
			if cause := recover(); cause != nil {
				err = fmt.Errorf("the compiler failed: %v", cause)
			}
		}()
		files, err := wire.DecodeScripts(file)
		if err != nil {
			return nil, err
		}
		return scripted.Compile(base, files)
	})
	if earlier, found, _ := compiledGames.PeekOrAdd(compileKey{base, hash}, compile); found {
		compile = earlier
	}
	compiled, err := compile()
	return serverScripts{hash, compiled}, err
}
