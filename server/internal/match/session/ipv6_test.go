//go:build cgo

package session_test

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
)

// A download takes all that is left of a client's budget. If the longer headers were free, IPv6 would get 3.7 kbps more.
func TestAnIPv6ClientsHeadersComeOutOfItsBudget(t *testing.T) {
	m := newMatch(t, setup{level: courtyard(t), configure: offering(map[string][]byte{"skin": noise(500_000)})})
	// measure is given the bytes that the client's counters miss, as the server's simulated address is IPv4.
	measure := func(socket *netsim.Socket, uncountedBytes uint64) (kbps float64) {
		const seconds = 10
		p := m.connectFrom(socket, typical)
		m.until("the player is in", 20*time.Second, func() bool { return p.State() == client.Playing })
		check(t, p.Fetch("skin"))
		// The client first looks in its cache, on another goroutine, which a busy machine delays.
		downloading := false
		m.inbound = func(event transport.Event, message wire.Message) bool {
			_, asks := message.(*wire.StreamRequest)
			downloading = downloading || asks && event.Peer == m.peers[len(m.peers)-1]
			return true
		}
		m.until("the download runs", time.Hour, func() bool { return downloading })
		m.run(time.Second)
		before := p.conn.Counters()
		m.run(seconds * time.Second)
		after := p.conn.Counters()
		bytes := after.BytesReceived - before.BytesReceived + uncountedBytes*(after.DatagramsReceived-before.DatagramsReceived)
		return float64(bytes) * 8 / 1000 / seconds
	}
	four, six := measure(m.network.Listen(), 0), measure(m.network.Listen6(), 20)
	t.Logf("%.1f kbps over IPv4, and %.1f over IPv6", four, six)
	if six > four+1.5 || six > 190 || six < 160 {
		t.Error("IPv6 gets too much or too little")
	}
}
