package link

import "github.com/salient-net/salient/core/dial"

// Failure sorts the Err of the last frame by what can be done about it.
func (l *Link) Failure() dial.Failure {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.conn == nil {
		return dial.ConnectionLost // A look-up of the name may do better later.
	}
	return l.conn.Failure()
}

// ReconnectOptions returns what a later link needs to come back as the same player, unless this one never dialled.
func (l *Link) ReconnectOptions() (options dial.Options, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.conn == nil {
		return dial.Options{}, false
	}
	return l.conn.ReconnectOptions(), true
}
