package lobby_test

import (
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport/secure"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/fleet/ticket"
	"github.com/salient-net/salient/server/internal/lobby/matchmaking"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

func TestATicketCarriesTheProfileToTheServer(t *testing.T) {
	onBoth(t, func(s *scene) {
		v, p := s.server(8, teams(1, 0)), s.queued(1, anywhere)[0]
		must(p.ChangeProfile(ctx, lobby.ProfileChange{Loadout: new("medic"), Cosmetics: new("hat=3")}))
		same(s, "before a pass", p.where(), "waiting")
		s.matchmake()
		placement := p.status().Placement
		same(s, "from the other lobby", p.status().Placement, &lobby.Placement{
			ServerID: v.ServerID(), Address: v.Address, Key: v.Key, Team: sim.TeamB, Ticket: placement.Ticket, ExpiresInS: 60,
		})
		claims := v.admit(placement)
		same(s, "claims", claims, ticket.Claims{
			ServerKey: must(secure.ParsePublicKey(v.Key)),
			ID:        claims.ID, Server: v.ServerID(), Player: p.ID, Name: "Zoë", Cosmetics: "hat=3", Team: sim.TeamB, Loadout: "medic", Expires: s.now().Add(store.TicketLife),
		})
		v.beat()
		same(s, "once it is used", p.where(), "idle")
	})
}

func TestASearchFindsOnlyServersThatSuitIt(t *testing.T) {
	onBoth(t, func(s *scene) {
		s.server(8)
		running := s.server(8, teams(1, 1))
		us := s.server(8, func(v *server) { v.Region = "us" })
		deathmatch := s.server(8, func(v *server) { v.Mode = "deathmatch" })
		locked := s.server(8, teams(3, 3), func(v *server) { v.Locked = true })
		draining := s.server(8, teams(3, 3), func(v *server) { v.State = lobbyclient.Draining })
		for search, want := range map[lobby.Search]string{
			anywhere:                                             running.ServerID(),
			{Region: "us", Version: version}:                     us.ServerID(),
			{Mode: "deathmatch", Version: version}:               deathmatch.ServerID(),
			{Region: "us", Mode: "deathmatch", Version: version}: "waiting",
			{Version: lobby.ThisVersion("")}:                     "waiting",
			{Version: lobby.Version{Protocol: 99, Simulation: version.Simulation, Game: "1.0"}}: "waiting",
			{Version: lobby.Version{Protocol: version.Protocol, Simulation: 99, Game: "1.0"}}:   "waiting",
		} {
			p := s.queued(1, search)[0]
			s.matchmake()
			same(s, "for "+search.Region+"/"+search.Mode, p.where(), want)
		}
		locked.admit(new(must(s.player().Join(ctx, locked.ServerID()))))
		refused(s, errorOf(s.player().Join(ctx, draining.ServerID())), "not_found")
	})
}

func TestAPartyGetsOneTeamAndOthersBalanceIt(t *testing.T) {
	onBoth(t, func(s *scene) {
		v, party := s.server(8), s.queued(3, anywhere)
		refused(s, errorOf(party[1].Queue(ctx, anywhere)), "forbidden")
		refused(s, errorOf(party[1].Join(ctx, v.ServerID())), "forbidden")
		solos := []*player{s.queued(1, anywhere)[0], s.queued(1, anywhere)[0], s.queued(1, anywhere)[0]}
		s.matchmake()
		bonds := map[string]int{}
		for _, p := range party {
			bonds[v.admit(p.status().Placement).Party]++
		}
		same(s, "teams", v.Teams, []int{3, 0})
		same(s, "the tickets name one party", len(bonds) == 1 && bonds[""] == 0, true)
		for _, p := range solos {
			v.admit(p.status().Placement)
		}
		same(s, "teams", v.Teams, []int{3, 3})
		refused(s, errorOf(s.party(2)[0].Join(ctx, v.ServerID())), "full")

		other := s.server(8)
		must(party[0].Join(ctx, other.ServerID()))
		same(s, "a member of a party that joins from the list", party[2].where(), other.ServerID())
	})
}

func TestAPartyTooLargeForAnyTeamIsRefused(t *testing.T) {
	onBoth(t, func(s *scene) {
		party := s.queued(3, anywhere) // with no server yet, the lobby cannot tell whether the party is too large
		v := s.server(5)
		s.matchmake()
		same(s, "state", party[0].where(), "idle")
		refused(s, errorOf(party[0].Queue(ctx, anywhere)), "party_too_large")
		refused(s, errorOf(party[0].Join(ctx, v.ServerID())), "party_too_large")
		s.server(6, standby)
		must(party[0].Queue(ctx, anywhere))
	})
}

func TestPartiesChangeHandsAndEndTheirSearchWhenTheyChange(t *testing.T) {
	onBoth(t, func(s *scene) {
		party := s.queued(3, anywhere)
		late := s.queued(1, anywhere)[0]
		code := must(party[1].Party(ctx)).Code
		must(party[1].JoinParty(ctx, strings.ToLower(code)))
		same(s, "after a member joins again", party[2].where(), "waiting")
		must(late.JoinParty(ctx, code))
		same(s, "searches after a newcomer", s.count("queue"), 0)

		refused(s, party[1].RemoveFromParty(ctx, late.ID), "forbidden")
		refused(s, party[0].RemoveFromParty(ctx, s.player().ID), "not_found")
		check(party[0].RemoveFromParty(ctx, late.ID))
		refused(s, errorOf(late.JoinParty(ctx, code)), "not_found")
		must(party[0].Queue(ctx, anywhere))
		check(party[0].SignOut(ctx))
		same(s, "members", must(party[2].Party(ctx)).Members, []lobby.Member{{ID: party[1].ID, Name: "Zoë"}, {ID: party[2].ID, Name: "Zoë"}})
		same(s, "after the leader has gone", party[2].where(), "idle")
		must(party[1].Queue(ctx, anywhere))
		check(party[2].Cancel(ctx))
		same(s, "after a member cancels", party[1].where(), "idle")

		refused(s, errorOf(late.JoinParty(ctx, must(s.party(store.MaxParty)[0].Party(ctx)).Code)), "full")
		s.pass(store.SessionLife)
		s.expire()
		same(s, "members after clean-up", s.count("members"), 0)
	})
}

func TestASlotIsReservedUntilItsServerAccountsForIt(t *testing.T) {
	onBoth(t, func(s *scene) {
		v := s.server(2)
		first := s.queued(1, anywhere)[0]
		late := s.queued(1, anywhere)[0]
		next := s.queued(1, anywhere)[0]
		stillWaits := func(when string) {
			s.matchmake()
			same(s, when, next.where(), "waiting")
		}
		stillWaits("with two tickets out")
		v.admit(first.status().Placement)
		v.beat()
		stillWaits("with one used")
		kept := late.status().Placement
		check(late.Cancel(ctx))
		same(s, "after cancelling", late.where(), "idle")
		for range 4 {
			s.pass(store.TicketLife/4 - time.Millisecond)
			v.beat()
			stillWaits("with a ticket that was cancelled, and is still good")
		}
		v.admit(kept)
		s.pass(time.Second)
		s.expire()
		stillWaits("between a ticket's expiry and the heartbeat that shows it was used")
		v.Teams[1]--
		v.beat()
		s.matchmake()
		same(s, "once a player has left", next.where(), v.ServerID())

		s.pass(store.TicketLife + time.Second)
		same(s, "with an expired ticket", next.where(), "idle")
		must(next.Queue(ctx, anywhere))
		v.now = func() time.Time { return s.now().Add(-2 * time.Second) }
		v.beat()
		stillWaits("while the server's slow clock would accept it")
		v.now = s.now
		v.beat()
		s.matchmake()
		same(s, "once the server would refuse it", next.where(), v.ServerID())
	})
}

func TestOnePlayerCannotReserveAServer(t *testing.T) {
	onBoth(t, func(s *scene) {
		v, p := s.server(64), s.player()
		var last lobby.Placement
		for range store.MaxUnusedTickets {
			last = must(p.Join(ctx, v.ServerID()))
		}
		refused(s, errorOf(p.Join(ctx, v.ServerID())), "too_often")
		refused(s, errorOf(p.Queue(ctx, anywhere)), "too_often")
		same(s, "what is on offer", p.status().Placement, &last)
	})
}

func TestAPlaceInTheQueueLastsAsLongAsThePolling(t *testing.T) {
	onBoth(t, func(s *scene) {
		gone := s.queued(1, anywhere)[0]
		there := s.queued(2, anywhere)
		behind := s.queued(2, anywhere)
		for range 6 {
			s.pass(10 * time.Second)
			there[1].status()
			behind[0].status()
		}
		same(s, "after searching again", must(there[0].Queue(ctx, anywhere)), lobby.Status{State: lobby.Waiting, WaitedS: 60, PollAfterMs: 5000})
		v := s.server(4, teams(2, 0))
		s.matchmake()
		s.expire()
		same(s, "states", []string{gone.where(), there[0].where(), behind[0].where()}, []string{"idle", v.ServerID(), "waiting"})
	})
}

func TestSolosDoNotStarveAParty(t *testing.T) {
	onBoth(t, func(s *scene) {
		v, party := s.server(8, teams(4, 4)), s.queued(3, anywhere)
		// Every 5 s one player leaves, and another queues.
		for turn := 0; party[0].where() == "waiting"; turn++ {
			if time.Duration(turn-8)*5*time.Second > matchmaking.HoldAfter {
				s.Fatalf("the party still waits, with teams of %v", v.Teams)
			}
			s.pass(5 * time.Second)
			v.Teams[turn%2]--
			v.beat()
			solo := s.queued(1, anywhere)[0]
			s.matchmake()
			switch {
			case solo.where() != "waiting":
				v.admit(solo.status().Placement)
			case turn == 0:
				s.Error("a seat was left empty before the party had waited")
			default:
				refused(s, errorOf(solo.Join(ctx, v.ServerID())), "full")
			}
		}
		same(s, "the party", party[2].where(), v.ServerID())
	})
}

func TestAServerIsAskedForOnceWhenNoneHasRoom(t *testing.T) {
	onBoth(t, func(s *scene) {
		full := s.server(4, teams(2, 1))
		spare := []*server{s.server(4, standby), s.server(4, standby), s.server(4, standby)}
		kind := lobby.Search{Region: "eu", Mode: "warfare", Version: version}
		s.queued(1, lobby.Search{Region: "mars", Version: version})
		s.queued(1, anywhere)
		same(s, "with room", s.matchmake().Allocations, nil)
		p := s.queued(1, anywhere)[0]
		same(s, "with no allocator", must(s.store().Place(ctx, false)).Allocations, nil)
		same(s, "with no room", s.matchmake().Allocations, []lobby.Search{kind})
		s.queued(2, anywhere)
		same(s, "while that server would do", s.matchmake().Allocations, nil)
		s.queued(2, anywhere)
		same(s, "when it would not", s.matchmake().Allocations, []lobby.Search{kind})

		spare[2].State = lobbyclient.Open
		spare[2].beat()
		outcome := s.matchmake()
		same(s, "when one of the two has come", outcome.Allocations, nil)
		same(s, "the player", p.where(), spare[2].ServerID())
		s.pass(store.AllocationWait + time.Second)
		full.beat()
		same(s, "when the other never does", s.matchmake().Allocations, []lobby.Search{kind})
	})
}

func TestAPassLooksPastALongQueueThatCannotBePlaced(t *testing.T) {
	onBoth(t, func(s *scene) {
		must(rawSQL(s, s.location).Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2500)
			INSERT INTO queue SELECT 'p' || i, 'p' || i, 'mars', '', 1, 1, '', 5, $1, '', FALSE FROM n`, s.now().UnixMilli()))
		v, p := s.server(8), s.queued(1, anywhere)[0]
		s.matchmake()
		same(s, "the last in the queue", p.where(), v.ServerID())
	})
}

// server.admit panics if a server is overfilled.
func TestLobbiesThatRaceNeverOverfillAServerOrSplitAParty(t *testing.T) {
	onBoth(t, func(s *scene) {
		servers := map[string]*server{}
		var ids []string
		for range 3 {
			v := s.server(12)
			servers[v.ServerID()], ids = v, append(ids, v.ServerID())
		}
		var world sync.Mutex
		var over atomic.Bool
		var background, parties sync.WaitGroup
		repeat := func(step func()) {
			background.Go(func() {
				for ; !over.Load(); time.Sleep(2 * time.Millisecond) {
					step()
				}
			})
		}
		for _, each := range s.stores {
			repeat(func() { must(each.Place(ctx, true)) })
		}
		repeat(s.expire)
		// Players leave slowly, so the servers stay nearly full and every placement is a close call.
		repeat(func() {
			world.Lock()
			defer world.Unlock()
			for _, v := range servers {
				if v.Teams[0] > 2 && v.Teams[1] > 2 && s.turn.Load()%4 == 0 {
					v.Teams = []int{v.Teams[0] - 1, v.Teams[1] - 1}
				}
				v.beat()
			}
		})
		for seed := range uint64(40) {
			parties.Go(func() {
				random := rand.New(rand.NewPCG(seed, 0))
				party := s.party(1 + random.IntN(3))
				if _, err := party[0].Join(ctx, ids[random.IntN(3)]); err != nil {
					refused(s, err, "full")
					must(party[0].Queue(ctx, anywhere))
				}
				for must(s.store().Status(ctx, party[0].ID)).State == lobby.Waiting {
					time.Sleep(20 * time.Millisecond)
				}
				first := *party[0].status().Placement
				for _, p := range party {
					placement := p.status().Placement
					same(s, "a member's seat", [2]any{placement.ServerID, placement.Team}, [2]any{first.ServerID, first.Team})
					world.Lock()
					servers[placement.ServerID].admit(placement)
					world.Unlock()
				}
			})
		}
		parties.Wait()
		over.Store(true)
		background.Wait()
	})
}

func TestPlayersWhoRaceForTheLastPlacesGetOnlyThose(t *testing.T) {
	onBoth(t, func(s *scene) {
		v, leader := s.server(6), s.party(store.MaxParty - 3)[0]
		code := must(leader.Party(ctx)).Code
		for table, enter := range map[string]func(player string) error{
			"seats":   func(player string) error { return errorOf(s.store().Join(ctx, player, v.ServerID(), false)) },
			"members": func(player string) error { return errorOf(s.store().JoinParty(ctx, player, code)) },
		} {
			var racers []*player
			for range 24 {
				racers = append(racers, s.player())
			}
			var race sync.WaitGroup
			for _, p := range racers {
				race.Go(func() {
					if err := enter(p.ID); err != nil {
						refused(s, err, "full")
					}
				})
			}
			race.Wait()
			same(s, table, s.count(table), map[string]int{"seats": 6, "members": store.MaxParty}[table])
		}
	})
}

func TestASearchNeverOutlivesTheMembersThatItWasMadeFor(t *testing.T) {
	onBoth(t, func(s *scene) {
		a := s.party(2)
		b := s.party(2)
		db := rawSQL(s, s.location)
		codes := [2]string{must(a[0].Party(ctx)).Code, must(b[0].Party(ctx)).Code}
		for turn := range 15 {
			// The two members swap parties, while both leaders queue.
			var race sync.WaitGroup
			for i, party := range [][]*player{a, b} {
				race.Go(func() { must(s.store().Queue(ctx, party[0].ID, anywhere)) })
				race.Go(func() { must(s.store().JoinParty(ctx, party[1].ID, codes[(i+turn+1)%2])) })
			}
			race.Wait()
			var stale int
			check(db.QueryRow(`SELECT count(*) FROM queue JOIN members m ON players LIKE '%' || m.player_id || '%' AND code <> entry
				OR players NOT LIKE '%' || m.player_id || '%' AND code = entry`).Scan(&stale))
			same(s, "searches with the wrong players", stale, 0)
		}
	})
}

type transport func(*http.Request) (*http.Response, error)

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) { return t(r) }

func TestALeaderWhoseAnswerIsLostStaysWithTheParty(t *testing.T) {
	s := newScene(t, newDatabase(t, "sqlite"))
	v, party := s.server(8), s.party(2)
	party[0].Endpoint = must(lobby.NewEndpoint("http://localhost", transport(func(r *http.Request) (*http.Response, error) {
		response, err := s.RoundTrip(r)
		s.matchmake()
		if v.Teams[0]+v.Teams[1] == 0 {
			v.admit(party[1].status().Placement)
			return nil, io.ErrUnexpectedEOF
		}
		return response, err
	})))
	v.admit(new(must(party[0].QuickPlay(ctx, anywhere))))
	same(t, "teams", v.Teams, []int{2, 0})
}

func TestAMemberWhoHasQuitLeavesTheParty(t *testing.T) {
	onBoth(t, func(s *scene) {
		party := s.party(3)
		for range 3 {
			s.pass(store.PartyTimeout / 2)
			must(party[1].Party(ctx))
			party[2].status()
			s.expire()
		}
		same(s, "members left", len(must(party[1].Party(ctx)).Members), 2)
		refused(s, errorOf(party[0].Party(ctx)), "not_found")
		must(party[1].Queue(ctx, anywhere)) // this player is now the leader
	})
}
