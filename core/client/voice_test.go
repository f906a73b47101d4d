package client

import (
	"net/netip"
	"testing"

	"github.com/salient-net/salient/core/netcode/wire"
)

func TestTheVoiceRelayIsDialledInTheGamesFamilyAndNeverNearerThanTheGame(t *testing.T) {
	addr := func(text string) netip.Addr {
		parsed, _ := netip.ParseAddr(text)
		return parsed
	}
	for _, c := range []struct{ server, ipv4, ipv6, want string }{
		{"192.0.2.1", "", "", "192.0.2.1"}, {"fe80::1%eth0", "", "", "fe80::1%eth0"},
		{"192.0.2.1", "192.0.2.2", "2001:db8::2", "192.0.2.2"}, {"2001:db8::1", "192.0.2.2", "2001:db8::2", "2001:db8::2"},
		{"2001:db8::1", "192.0.2.2", "", "192.0.2.2"}, {"192.0.2.1", "", "2001:db8::2", "2001:db8::2"},
		{"192.168.0.2", "192.168.0.3", "", "192.168.0.3"}, {"127.0.0.1", "192.168.0.3", "", "192.168.0.3"},
		{"192.0.2.1", "192.168.0.1", "", ""}, {"192.168.0.2", "127.0.0.1", "", ""}, {"192.0.2.1", "224.0.0.1", "", ""},
		{"192.0.2.1", "255.255.255.255", "", ""}, {"192.0.2.1", "0.0.0.0", "", ""},
	} {
		v := voiceState{server: addr(c.server)}
		v.receive(&wire.Voice{Relay: wire.VoiceRelay{IPv4: addr(c.ipv4), IPv6: addr(c.ipv6), Port: 8777}})
		if got := v.grant(netip.Addr{}).Relay.Addr(); got != addr(c.want) {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}
