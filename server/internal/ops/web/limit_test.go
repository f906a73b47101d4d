package web

import (
	"net/netip"
	"testing"
)

func TestOneNetworkTakesOnlyItsShareOfTheConnections(t *testing.T) {
	l := LimitConnections(nil, 6, 2).(*limitedListener)
	for i, c := range []struct {
		from string
		want bool
	}{
		{"2001:db8::1", true}, {"2001:db8::2", true}, {"2001:db8::3", false}, {"2001:db8:0:1::1", true},
		{"::1", true}, {"::1", true}, {"::1", true}, {"192.0.2.1", false},
	} {
		if l.take(netip.MustParseAddr(c.from)) != c.want {
			t.Errorf("connection %d, from %s", i+1, c.from)
		}
	}
	l.release(netip.MustParseAddr("2001:db8::1"))
	if !l.take(netip.MustParseAddr("2001:db8::3")) {
		t.Error("a connection that has ended still counts")
	}
}
