package lobby_test

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

const year = 365 * 24 * time.Hour

func (s *scene) setWallClock(ahead time.Duration) { s.wallErrorMs.Store(ahead.Milliseconds()) }

// clockErrors returns the errors of the lobby's ticket time and of its date, as reported to a server.
func (s *scene) clockErrors(v *server) [2]time.Duration {
	reply := must(v.Client.Heartbeat(ctx, v.Heartbeat))
	return [2]time.Duration{time.UnixMilli(reply.NowMs).Sub(s.now()), time.UnixMilli(reply.DateMs).Sub(s.now())}
}

func TestAClockThatIsWrongForAMomentEndsNothingAndDeletesNothing(t *testing.T) {
	for _, wrong := range []time.Duration{time.Hour, -time.Hour, year} {
		onBoth(t, func(s *scene) {
			s.run(store.SyncInterval)
			v := s.server(8)
			seated := s.player()
			waiting := s.queued(2, lobby.Search{Region: "us", Version: version})
			placement := must(seated.Join(ctx, v.ServerID()))
			must(v.Report(ctx, match(line(seated.ID, 1, 1))))

			s.setWallClock(wrong)
			s.run(8 * time.Second)
			same(s, "the errors meanwhile", s.clockErrors(v), [2]time.Duration{})
			same(s, "that of a lobby which starts meanwhile", s.open().NowMs(), s.now().UnixMilli())
			must(s.store().Prune(ctx, time.Minute))
			s.setWallClock(0)
			s.run(store.SyncInterval)

			same(s, "the errors afterwards", s.clockErrors(v), [2]time.Duration{})
			same(s, "the list", s.listed(), []string{v.ServerID()})
			same(s, "the party's search", waiting[1].status().State, lobby.Waiting)
			same(s, "the ticket", seated.status().Placement.Ticket, placement.Ticket)
			same(s, "lines", s.count("lines"), 1)
			v.admit(&placement)
		})
	}
}

func TestDatesFollowAClockThatStaysSetAndHistoryWaitsADay(t *testing.T) {
	onBoth(t, func(s *scene) {
		s.run(store.SyncInterval)
		v := s.server(8)
		must(v.Report(ctx, match(line("", 1, 1))))
		s.setWallClock(year)
		s.run(store.DateDelay + store.SyncInterval)
		same(s, "the errors", s.clockErrors(v), [2]time.Duration{0, year})
		for _, lines := range []int{1, 1, 0} {
			must(s.store().Prune(ctx, year/2))
			same(s, "lines", s.count("lines"), lines)
			s.pass(store.PruneDelay / 2)
		}
	})
}

func TestTheTimeInWhichNoLobbyRanCounts(t *testing.T) {
	onBoth(t, func(s *scene) {
		p := s.player()
		s.run(store.SyncInterval)
		s.setWallClock(-time.Hour)
		must(s.open().PlayerOf(ctx, p.Token, false))
		same(s, "the time after a start with a slow clock", s.open().NowMs(), s.now().UnixMilli())
		s.setWallClock(store.SessionLife)
		refused(s, errorOf(s.open().PlayerOf(ctx, p.Token, false)), "unauthorized")
	})
}
