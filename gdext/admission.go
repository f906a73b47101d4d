package gdext

import (
	"errors"
	"sync"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/gdext/internal/godot"
	"github.com/salient-net/salient/gdext/internal/keyring"
)

const keysPath = "user://salient/keys"

// playerKeys returns the keys of this process, for the main thread.
var playerKeys = sync.OnceValue(func() *keyring.Ring {
	return keyring.New(godot.Ask[string](godot.Singleton("ProjectSettings"), "globalize_path", keysPath))
})

// A queuePlace is the place in a full server's queue that was last signalled to scripts.
type queuePlace struct{ place, length int }

// takeKey gives the node a key, which it keeps until it is freed, so that it reconnects as the same player.
func (c *salientLink) takeKey() (err error) {
	if c.key != (client.Key{}) {
		return nil
	}
	c.key, err = playerKeys().Borrow()
	if !errors.Is(err, keyring.ErrNotKept) {
		return err
	}
	godot.LogAt(keysPath, 0, "NetClient: "+err.Error(), true)
	c.key = dial.NewKey()
	return nil
}

func (c *salientLink) returnKey() {
	if c.key != (client.Key{}) {
		playerKeys().Return(c.key)
	}
}

// identity returns what the server knows the player by, or else the identity of the key that they would join with.
func (c *salientLink) identity() string {
	switch {
	case c.frame.Identity != "":
		return c.frame.Identity
	case c.key != client.Key{}:
		return c.key.Identity()
	}
	key, _ := playerKeys().Peek() // the identity of no key is empty, and connecting says why there is none
	return key.Identity()
}

// appendQueueSignal adds the signal for a change in the queue. A link that has ended has its own signal.
func (c *salientLink) appendQueueSignal(signals godot.Array) godot.Array {
	now := queuePlace{c.frame.QueuePlace, c.frame.QueueLength}
	if now == c.shownQueue || c.frame.Err != nil {
		return signals
	}
	c.shownQueue = now
	return append(signals, godot.Array{"queue_changed", now.place, now.length})
}
