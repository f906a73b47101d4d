package lobby_test

import (
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

func TestTheListIsFilteredAndPaged(t *testing.T) {
	onBoth(t, func(s *scene) {
		us := s.server(8, teams(2, 1), func(v *server) {
			v.Region = "us"
			v.Address = "0.0.0.0:7000"
			v.Joining = 1
		})
		locked := s.server(8, func(v *server) {
			v.Locked = true
			v.Mode = "deathmatch"
		})
		full := s.server(8, teams(4, 4), func(v *server) { v.Map = "town" })
		old := s.server(8, func(v *server) { v.Version = lobby.Version{Protocol: 99, Simulation: 98} })
		s.server(8, standby)
		s.server(8, func(v *server) { v.State = lobbyclient.Draining })
		must(s.player().Join(ctx, us.ServerID()))
		same(s, "an entry", must(s.public.Servers(ctx, url.Values{"region": {"us"}})).Items, []lobby.Server{{
			ID: us.ServerID(), Name: us.Name, Address: "127.0.0.7:7000", Key: us.Key, Region: "us", Mode: "warfare", Map: "valley",
			Version: version, Teams: 2, Players: 4, Reserved: 1, Capacity: 8,
		}})
		for filter, servers := range map[string][]*server{
			"": {us, locked, full, old}, "mode=deathmatch": {locked}, "locked=true": {locked}, "map=town": {full}, "has_room=false": {full},
			"protocol=99": {old}, "simulation=98": {old}, "game=": {old}, "game=1.0&locked=false&has_room=true": {us}, "region=mars": nil,
			"address=127.0.0.7:7000": {us},
		} {
			var got, want []string
			for _, v := range servers {
				want = append(want, v.ServerID())
			}
			for query := must(url.ParseQuery(filter + "&limit=3")); ; {
				page := must(s.public.Servers(ctx, query))
				for _, v := range page.Items {
					got = append(got, v.ID)
				}
				query.Set("cursor", page.Next)
				if page.Next == "" {
					break
				}
			}
			slices.Sort(want)
			same(s, filter, got, want)
		}
	})
}

func TestASilentServerDropsOffAndComesBackByItself(t *testing.T) {
	onBoth(t, func(s *scene) {
		v, p := s.server(8), s.player()
		must(p.Join(ctx, v.ServerID()))
		s.pass(store.ServerTimeout)
		same(s, "the list", s.listed(), nil)
		same(s, "whoever was placed there", p.where(), "idle")
		refused(s, errorOf(p.Join(ctx, v.ServerID())), "not_found")
		s.pass(time.Hour)
		s.expire()
		same(s, "rows after clean-up", s.count("servers")+s.count("seats"), 0)
		v.beat()
		same(s, "the list", s.listed(), []string{v.ServerID()})
		check(v.Deregister(ctx))
		v.beat()
		same(s, "the list after a farewell and a late heartbeat", s.listed(), nil)
	})
}

func TestOnlyAServersOwnLatestHeartbeatCounts(t *testing.T) {
	onBoth(t, func(s *scene) {
		beat := s.server(8, standby).Heartbeat
		other := must(s.store().NewCredential(ctx, store.ServerRole, "other"))
		beat.Instance = lobbyclient.NewID()
		beat.State = lobbyclient.Open
		send := func(credential string, sequence int64, name string) (reply lobbyclient.Reply) {
			beat.Sequence = sequence
			beat.Name = name
			check(s.endpoint.Call(ctx, "POST", "/v1/fleet/heartbeat", credential, beat, &reply))
			return reply
		}
		id := send(s.credential, 2, "mine").ServerID
		send(s.credential, 1, "overtaken")
		send(other, 3, "another's")
		check(s.endpoint.Call(ctx, "POST", "/v1/fleet/farewell", other, lobbyclient.Farewell{Instance: beat.Instance}, nil))
		same(s, "the list", s.listed(), []string{id})
		same(s, "its name", must(s.public.Servers(ctx, nil)).Items[0].Name, "mine")
	})
}

func TestTheSigningKeyChangesWithNoTicketLost(t *testing.T) {
	onBoth(t, func(s *scene) {
		v := s.server(128)
		old := v.keys[0]
		check(s.store().RotateKey(ctx))
		refused(s, s.store().RotateKey(ctx), "conflict")
		var early []lobby.Placement
		for range 20 {
			s.expire()
			// One ticket is checked with the keys of the last heartbeat, and one with the keys of a minute later.
			v.admit(new(must(s.player().Join(ctx, v.ServerID()))))
			early = append(early, must(s.player().Join(ctx, v.ServerID())))
			s.pass(15 * time.Second)
			v.beat()
			if len(early) == 4 {
				v.admit(&early[0])
				early = early[1:]
			}
		}
		same(s, "one key is left, the new one", len(v.keys) == 1 && !v.keys[0].Equal(old), true)
	})
}

func TestARestartedServerTakesThePlaceOfItsCrashedSelf(t *testing.T) {
	onBoth(t, func(s *scene) {
		crashed := s.server(8, teams(2, 2))
		there := func(v *server) { v.Address = crashed.Address }
		stranger := newServer(s.endpoint, must(s.store().NewCredential(ctx, store.ServerRole, "other")), s.now, 8, there)
		same(s, "servers listed after a stranger claimed the address", len(s.listed()), 2)
		check(stranger.Deregister(ctx))
		restarted := s.server(8, there)
		p := s.queued(1, anywhere)[0]
		s.matchmake()
		same(s, "the list", s.listed(), []string{restarted.ServerID()})
		same(s, "the placement", p.where(), restarted.ServerID())
	})
}

func TestAnyMemberOfAPartyMayJoinAlone(t *testing.T) {
	onBoth(t, func(s *scene) {
		v, party := s.server(8), s.party(3)
		for i, p := range party[:2] {
			var placement lobby.Placement
			check(s.endpoint.Call(ctx, "POST", "/v1/servers/"+v.ServerID()+"/join?alone=true", p.Token, nil, &placement))
			same(s, "the ticket's account", v.admit(&placement).Player, p.ID)
			same(s, "seats", s.count("seats"), i+1)
		}
		same(s, "members", len(must(party[2].Party(ctx)).Members), 3)
	})
}
