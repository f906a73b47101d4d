//go:build cgo

package session_test

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/server/internal/match/session"
)

// Relayed inputs come in many small datagrams, so their headers count the most.
func TestTheBandwidthLimitHoldsWithIPv6sHeaders(t *testing.T) {
	const limitKbps, seconds = 100, 4
	m := newMatch(t, setup{level: courtyard(t), configure: func(c *session.Config) { c.DownKbps = limitKbps }})
	m.joinBots(96, typical)
	p := m.connectFrom(m.network.Listen6(), typical, func(o *dial.Options) { o.Others = client.Predicted })
	m.until("the player is in", 20*time.Second, func() bool { return p.State() == client.Playing })
	m.run(time.Second)
	before := p.conn.Counters()
	m.run(seconds * time.Second)
	after := p.conn.Counters()
	// The client counts the headers of the server's simulated address, which is IPv4.
	datagrams := after.DatagramsReceived - before.DatagramsReceived
	kbps := float64(after.BytesReceived-before.BytesReceived+20*datagrams) * 8 / 1000 / seconds
	t.Logf("%.1f kbps in %d datagrams", kbps, datagrams)
	if kbps > limitKbps+1 || kbps < 0.9*limitKbps {
		t.Errorf("an IPv6 client got %.1f kbps", kbps)
	}
}
