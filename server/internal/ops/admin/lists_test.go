package admin

import (
	"net/netip"
	"testing"
	"time"

	"github.com/salient-net/salient/server/internal/ops/bans"
)

func TestALongerBanOfSomeoneWhoLeftLongAgoKeepsTheirAddress(t *testing.T) {
	s := newScene(t, "")
	now, address := time.Now(), netip.MustParseAddr("192.0.2.7")
	earlier := bans.BanOf(key(7), "seven", address)
	earlier.Until = now.Add(time.Hour)
	check(t, s.Bans.Add(earlier, now))
	s.want(Console(), "ban "+key(7)+" --for 30d", "192.0.2.7")
	if _, covered := s.Bans.FindBan("", address, now.Add(24*time.Hour)); !covered {
		t.Error("the address is no longer banned")
	}
	s.want(Console(), "ban "+key(7)+" --identity-only", "banned")
	if _, covered := s.Bans.FindBan("", address, now); covered {
		t.Error("the address is still banned")
	}
}
