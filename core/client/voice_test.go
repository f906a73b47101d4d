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
		{"192.0.2.1", "192.168.0.1", "2001:db8::2", "2001:db8::2"},
		// These are refused.
		{"192.0.2.1", "192.168.0.1", "", ""}, {"192.168.0.2", "127.0.0.1", "", ""}, {"192.0.2.1", "224.0.0.1", "", ""},
		{"192.0.2.1", "255.255.255.255", "", ""}, {"192.0.2.1", "0.0.0.0", "", ""},
	} {
		v := voiceState{server: netip.AddrPortFrom(addr(c.server), 7777)}
		v.receive(&wire.Voice{Relay: wire.VoiceRelay{IPv4: addr(c.ipv4), IPv6: addr(c.ipv6), Port: 8777}})
		want := VoiceGrant{Relay: netip.AddrPortFrom(addr(c.want), 8777)}
		if c.want == "" {
			want = VoiceGrant{Relay: netip.AddrPortFrom(addr(c.server), 8777), Refused: addr(c.ipv4)}
		}
		if got := v.grant(netip.AddrPort{}); got != want {
			t.Errorf("%+v gives %+v", c, got)
		}
	}
}

func TestAVoiceRelayBesideAGameWhosePortWasMovedHasAnotherPortToTry(t *testing.T) {
	var v voiceState
	v.receive(&wire.Voice{Relay: wire.VoiceRelay{Port: 8777}})
	for server, want := range map[string]uint16{"192.0.2.1:7777": 0, "192.0.2.1:7778": 8778, "192.0.2.1:65000": 0} {
		if got := v.grant(netip.MustParseAddrPort(server)); got.OtherPort != want || got.Relay.Port() != 8777 {
			t.Errorf("a game at %s gives %+v", server, got)
		}
	}
}
