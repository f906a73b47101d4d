package lobby_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/lobby/api"
	"github.com/salient-net/salient/server/internal/lobby/service"
)

const overIPv4, overIPv6 = "127.0.0.7:1000", "[2001:db8::7]:1000"

func TestAServerWithBothFamiliesIsReachedByPlayersOfEither(t *testing.T) {
	onBoth(t, func(s *scene) {
		s.from = overIPv6
		v := s.server(8, func(v *server) { v.Address = "[::]:7000" })
		s.from = overIPv4
		v.beat()
		v.beat()
		for from, want := range map[string]string{overIPv4: "127.0.0.7:7000,[2001:db8::7]:7000", overIPv6: "[2001:db8::7]:7000,127.0.0.7:7000"} {
			s.from = from
			p := s.player()
			same(s, "a ticket", must(p.Join(ctx, v.ServerID())).AllAddresses(), want)
			same(s, "a poll", p.status().Placement.AllAddresses(), want)
			_, other, _ := strings.Cut(want, ",")
			listed := must(s.public.Servers(ctx, url.Values{"address": {other}})).Items[0]
			same(s, "the list", listed.Address+","+listed.OtherAddress, want)
		}

		s.from = overIPv6
		restarted := s.server(8, func(v *server) { v.Address = "[::]:7000" })
		s.from = overIPv4
		restarted.beat()
		same(s, "after a crash", s.listed(), []string{restarted.ServerID()})
	})
}

func TestAServerIsNeverListedUnderAFamilyThatItLacks(t *testing.T) {
	onBoth(t, func(s *scene) {
		v := s.server(8, func(v *server) { v.Address = "0.0.0.0:7000" })
		s.from = overIPv6
		v.beat()
		same(s, "its addresses", must(s.player().Join(ctx, v.ServerID())).AllAddresses(), "127.0.0.7:7000")
		unknown := s.server(8)
		check(unknown.Deregister(ctx))
		for _, address := range []string{"[fe80::1%eth0]:7000", "2001:db8::1:7000"} {
			unknown.Address = address
			refused(s, errorOf(unknown.Client.Heartbeat(ctx, unknown.Heartbeat)), "invalid")
		}
		refused(s, errorOf(lobbyclient.NewClient(s.endpoint, s.credential).Heartbeat(ctx, v.Heartbeat)), "invalid")
		v.Address = "[2001:DB8:0::1]:7000"
		v.OtherAddress = "[::ffff:192.0.2.1]:7001"
		v.beat()
		same(s, "given addresses", must(s.player().Join(ctx, v.ServerID())).AllAddresses(), "[2001:db8::1]:7000,192.0.2.1:7001")
	})
}

func TestOneIPv6NetworkHasOneLimit(t *testing.T) {
	s := newScene(t, newDatabase(t, "sqlite"))
	s.configure(api.Config{AddressRate: 0.1, GuestRate: 1})
	s.from = overIPv6
	for range s.lobbies {
		must(s.public.Totals(ctx))
	}
	s.from = "[2001:db8::8]:1000"
	refused(t, errorOf(s.public.Totals(ctx)), "too_often")
	s.from = "[2001:db8:0:1::7]:1000"
	must(s.public.Totals(ctx))
}

func TestLocalhostIsBothFamilies(t *testing.T) {
	s := newScene(t, newDatabase(t, "sqlite"))
	running := must(service.Start(s.store(), service.Config{Config: generous, Listen: "localhost:0", MaxConnections: 10, Log: quiet}))
	defer running.Stop()
	for _, host := range []string{"127.0.0.1", "[::1]"} {
		client := lobby.Client{Endpoint: must(lobby.NewEndpoint(strings.Replace(running.URL, "127.0.0.1", host, 1), nil))}
		must(client.Totals(ctx))
	}
}
