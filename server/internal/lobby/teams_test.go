package lobby_test

import (
	"net/url"
	"testing"
	"time"

	"github.com/salient-net/salient/core/game/examples"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/sim"
)

func withTeams(sizes ...int) func(*server) {
	return func(v *server) { v.Teams = append([]int{}, sizes...) }
}

// admitAll has a server take each member of some parties, and returns each party's team.
func (v *server) admitAll(parties ...[]*player) (teams []sim.Team) {
	for _, party := range parties {
		team := sim.NoTeam
		for _, member := range party {
			if placement := member.status().Placement; placement != nil {
				team = v.admit(placement).Team
			}
		}
		teams = append(teams, team)
	}
	return teams
}

func TestPartiesFillEachOfFourTeamsEvenly(t *testing.T) {
	onBoth(t, func(s *scene) {
		v := s.server(14, withTeams(1, 0, 0, 1))
		search := lobby.Search{Version: version}
		first := [][]*player{s.queued(3, search), s.queued(2, search)}
		s.matchmake()
		// The second pass knows of the first's parties only by their reservations.
		second := [][]*player{s.queued(2, search), s.queued(2, search), s.queued(2, search), s.queued(1, search)}
		s.matchmake()
		same(s, "their teams", v.admitAll(append(first, second...)...), []sim.Team{2, 3, 1, 4, sim.NoTeam, 3})
		same(s, "the teams", v.Teams, []int{3, 3, 3, 3})
		v.beat()
		s.pass(time.Second)
		listed := must(s.public.Servers(ctx, url.Values{"has_room": {"false"}})).Items
		same(s, "the list's teams, players and reservations", []int{listed[0].Teams, listed[0].Players, listed[0].Reserved}, []int{4, 12, 0})
		tooMany := s.party(4)[0]
		refused(s, errorOf(tooMany.Queue(ctx, search)), "party_too_large")
		refused(s, errorOf(tooMany.Join(ctx, v.ServerID())), "party_too_large")
	})
}

func TestAFreeForAllTakesPartiesUpToItsCapacity(t *testing.T) {
	onBoth(t, func(s *scene) {
		v := s.server(7, withTeams())
		search := lobby.Search{Version: version}
		parties := [][]*player{s.queued(5, search), s.queued(3, search), s.queued(2, search)}
		s.matchmake()
		same(s, "their teams", v.admitAll(parties...), []sim.Team{sim.Solo, sim.NoTeam, sim.Solo})
		refused(s, errorOf(s.player().Join(ctx, v.ServerID())), "full")
	})
}

func TestAReservationOutlastsAChangeInTheNumberOfTeams(t *testing.T) {
	onBoth(t, func(s *scene) {
		v := s.server(4, withTeams(1, 1, 1, 0))
		same(s, "the team", must(s.player().Join(ctx, v.ServerID())).Team, 4)
		v.Teams = []int{2, 1}
		v.beat()
		refused(s, errorOf(s.player().Join(ctx, v.ServerID())), "full")
	})
}

func TestAPlayerIsPlacedOnlyOnAServerOfTheirOwnGame(t *testing.T) {
	onBoth(t, func(s *scene) {
		own := lobby.VersionOf(examples.Game, version.Game)
		builtIn := s.server(8, teams(2, 2))
		studios := s.server(8, func(v *server) {
			v.Version = own
			v.GameName = examples.Game.Name()
		})
		unknown := own
		unknown.GameHash = "0123456789abcdef"
		parties := [][]*player{s.queued(2, lobby.Search{Version: own}), s.queued(1, lobby.Search{Version: version}), s.queued(1, lobby.Search{Version: unknown})}
		s.matchmake()
		for i, want := range []string{studios.ServerID(), builtIn.ServerID(), "waiting"} {
			same(s, "where", parties[i][0].where(), want)
		}
		same(s, "all servers", len(s.listed()), 2)
		for hash, want := range map[string]*server{own.GameHash: studios, "": builtIn} {
			listed := must(s.public.Servers(ctx, url.Values{"game_hash": {hash}})).Items
			if len(listed) != 1 || listed[0].ID != want.ServerID() || listed[0].GameName != want.GameName || listed[0].Version != want.Version {
				s.Errorf("for the hash %q: %+v", hash, listed)
			}
		}
	})
}

func TestResultsOfAnyNumberOfTeamsAreServedWhole(t *testing.T) {
	onBoth(t, func(s *scene) {
		v := s.server(8)
		a, b := s.player(), s.player()
		solo := match(line(a.ID, sim.Solo, 9), line(b.ID, sim.Solo, 1), line(a.ID, sim.Solo, 0))
		solo.Winner = sim.NoTeam
		solo.Scores = []int{}
		solo.WinnerName = solo.Lines[0].Name
		solo.Lines[0].Winner = true
		solo.GameName = "acme"
		solo.GameHash = "0123456789abcdef"
		many := match(line(a.ID, sim.MaxTeams, 1), line(b.ID, 3, 1))
		many.Winner = sim.MaxTeams
		many.Scores = []int{0, -1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, -14, 99}
		for _, m := range []lobby.Match{solo, many} {
			must(v.Report(ctx, m))
			same(s, "the stored match", must(s.public.Match(ctx, m.ID)), m)
		}
		same(s, "their wins", []int64{must(s.public.Stats(ctx, a.ID)).Wins, must(s.public.Stats(ctx, b.ID)).Wins}, []int64{2, 0})
		for _, spoil := range []func(*lobby.Match){
			func(m *lobby.Match) { m.Winner = 3 },
			func(m *lobby.Match) { m.Scores = []int{1} },
			func(m *lobby.Match) { m.Scores = make([]int, sim.MaxTeams+1) },
			func(m *lobby.Match) { m.Lines[0].Winner = true },
			func(m *lobby.Match) { m.GameHash = "acme" },
		} {
			m := match(line(a.ID, 1, 1))
			spoil(&m)
			refused(s, errorOf(v.Report(ctx, m)), "invalid")
		}
	})
}
