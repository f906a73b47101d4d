package link

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/voice"
)

// Voice returns the player's seat at the voice relay and their channels, which also last between two matches. It does
// not wait while a match loads, and then returns false.
func (l *Link) Voice() (grant voice.Grant, rights client.Voice, ok bool) {
	if l.frame.ID != 0 {
		l.mu.Lock()
	} else if !l.mu.TryLock() {
		return grant, rights, false
	}
	defer l.mu.Unlock()
	if l.conn == nil {
		return grant, rights, true
	}
	return l.conn.VoiceGrant(), l.conn.Session().Voice(), true
}
