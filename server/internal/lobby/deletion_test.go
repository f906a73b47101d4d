package lobby_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/lobby/store"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

// wonBy returns a free-for-all that a player won under a name, against another.
func wonBy(winner *player, name string, loser *player) lobby.Match {
	m := match(line(winner.ID, sim.Solo, 10), line(loser.ID, sim.Solo, 4))
	m.Winner = sim.NoTeam
	m.Scores = []int{}
	m.WinnerName = name
	m.Lines[0].Name = name
	m.Lines[0].Winner = true
	return m
}

// holds searches every table for a text, and with SQLite every byte of its files too.
func (s *scene) holds(text string) bool {
	found := strings.Contains(s.dump(), text)
	for _, suffix := range []string{"", "-wal"} {
		// Another process reads the file, as closing it here would drop this one's locks on it.
		if store.IsPath(s.location) {
			found = found || bytes.Contains(must(exec.Command("cat", s.location+suffix).Output()), []byte(text))
		}
	}
	return found
}

func TestADeletedPlayersNamesAreGoneAndStayGone(t *testing.T) {
	onBoth(t, func(s *scene) {
		v := s.server(8)
		p, friend := newPlayer(s.endpoint, "Xyzzy One"), s.player()
		pruned := wonBy(p, "Xyzzy One", friend)
		pruned.EndedAt = pruned.EndedAt.Add(-10 * day)
		must(v.Report(ctx, pruned))
		must(s.store().Prune(ctx, day))
		must(p.ChangeProfile(ctx, lobby.ProfileChange{Name: new("Xyzzy Two"), Cosmetics: new("hat=Xyzzy")}))
		kept, late := wonBy(p, "Xyzzy Two", friend), wonBy(p, "Xyzzy Two", friend)
		must(v.Report(ctx, kept))
		vip, lateMute := sanction(bans.VIP, p), sanction(bans.Mute, p)
		vip.Name = "Xyzzy Two"
		lateMute.Name = "Xyzzy Two"
		s.change(v, vip)
		r := &reader{server: v}
		r.sources()
		must(friend.JoinParty(ctx, must(p.NewParty(ctx)).Code))
		must(p.Join(ctx, v.ServerID()))
		must(p.Queue(ctx, anywhere))
		totals := must(s.public.Totals(ctx))
		same(s, "the name is found at first", s.holds("Xyzzy"), true)

		same(s, "the answer", must(p.Delete(ctx)), lobby.Deletion{})
		same(s, "the name is found", s.holds("Xyzzy"), false)
		same(s, "totals", must(s.public.Totals(ctx)), totals)
		same(s, "seats, whose tickets are still good", s.count("seats"), 2)
		refused(s, errorOf(p.Profile(ctx)), "unauthorized")
		refused(s, errorOf(p.SignIn(ctx, p.Guest)), "unauthorized")
		refused(s, errorOf(s.public.Stats(ctx, p.ID)), "not_found")
		same(s, "the party", must(friend.Party(ctx)).Members, []lobby.Member{{ID: friend.ID, Name: "Zoë"}})
		same(s, "placed from the queue", len(s.matchmake().Waits), 1)

		must(v.Report(ctx, late))
		s.change(v, lateMute)
		same(s, "the name is found after a late result", s.holds("Xyzzy"), false)
		r.sources()
		same(s, "a server still has it", bytes.Contains(must(json.Marshal(r.known)), []byte("Xyzzy")), false)
		for _, m := range []lobby.Match{kept, late} {
			m.WinnerName = lobby.DeletedName
			m.Lines[0].Name = lobby.DeletedName
			m.Lines[0].PlayerID = ""
			same(s, "a match", must(s.public.Match(ctx, m.ID)), m)
		}
		same(s, "the friend's matches", len(must(s.public.Matches(ctx, friend.ID, nil)).Items), 2)
		same(s, "the leaderboard", len(must(s.public.Leaderboard(ctx, nil)).Items), 1)
	})
}

func TestAResultThatRacesADeletionLeavesNoName(t *testing.T) {
	onBoth(t, func(s *scene) {
		v, other := s.server(8), s.player()
		var racing sync.WaitGroup
		for range 10 {
			p := newPlayer(s.endpoint, "Xyzzy")
			racing.Go(func() { must(v.Report(ctx, wonBy(p, "Xyzzy", other))) })
			racing.Go(func() { must(p.Delete(ctx)) })
		}
		racing.Wait()
		same(s, "the name is found", strings.Contains(s.dump(), "Xyzzy"), false)
		same(s, "statistics", s.count("stats"), 1)
	})
}

func (s *scene) tidy(guestLife time.Duration) (expired int) {
	for more := true; more; {
		count, again, err := s.store().Tidy(ctx, guestLife)
		check(err)
		expired += count
		more = again
	}
	return expired
}

// passDays lets time pass in steps that are short enough not to look like a jump of the clock.
func (s *scene) passDays(days int) {
	for range days {
		s.pass(day)
		check(s.store().Sync(ctx))
	}
}

func TestDeletingAnAccountLiftsNoBan(t *testing.T) {
	onBoth(t, func(s *scene) {
		key := must(s.store().NewCredential(ctx, store.StudioRole, "login"))
		signIn := func(subject string) *player {
			session := must(s.studioSignIn(key, subject, "Ann"))
			return &player{&lobby.Client{Endpoint: s.endpoint, Token: session.Token}, lobby.Guest{ID: session.Profile.ID}}
		}
		guest := s.player()
		cheat, honest := signIn("steam:1"), signIn("steam:2")
		s.operatorBans(guest, 40*day)
		same(s, "the guest's answer", must(guest.Delete(ctx)).Sanctioned, true)
		must(cheat.Delete(ctx))
		must(honest.Delete(ctx))
		s.operatorBans(cheat, 0)
		same(s, "a subject is found", s.holds("steam:"), false)
		s.passDays(31)
		s.tidy(0)

		refused(s, errorOf(signIn("steam:1").Queue(ctx, anywhere)), "banned")
		for _, secret := range []string{"steam:1", "subject\x00steam:1", "subject:steam:1"} {
			refused(s, errorOf(s.public.SignIn(ctx, lobby.Guest{ID: cheat.ID, Secret: secret})), "unauthorized")
		}
		same(s, "an honest player's id is new", signIn("steam:2").ID != honest.ID, true)
		same(s, "the guest", must(guest.Resume(ctx, guest.Guest, "Bo")).Profile, lobby.Profile{ID: guest.ID, Name: "Player"})
		refused(s, errorOf(guest.Queue(ctx, anywhere)), "banned")
		must(guest.Delete(ctx))
		s.passDays(17)
		refused(s, errorOf(guest.SignIn(ctx, guest.Guest)), "unauthorized")
		s.tidy(0)
		same(s, "sanctions, once the ended one is purged", s.count("sanctions"), 1)
	})
}

func TestAnExportHasAllOfAPlayersMatchesAndNobodyElse(t *testing.T) {
	onBoth(t, func(s *scene) {
		v := s.server(8)
		p, other := s.player(), newPlayer(s.endpoint, "Xyzzy")
		must(v.Report(ctx, wonBy(p, "Zoë", other)))
		for range store.ExportPage {
			must(s.store().Report(ctx, "fleet", wonBy(other, "Xyzzy", p)))
		}
		code := must(p.NewParty(ctx)).Code
		must(other.JoinParty(ctx, code))
		must(p.Join(ctx, v.ServerID()))
		must(p.Queue(ctx, anywhere))
		s.change(v, sanction(bans.Mute, p), sanction(bans.VIP, other))
		export := must(p.Export(ctx))
		text := string(must(json.Marshal(export)))
		for _, private := range []string{"Xyzzy", other.ID, "admin-ann", p.Secret, p.Token} {
			same(s, private, strings.Contains(text, private), false)
		}
		same(s, "matches", len(export.Matches), store.ExportPage+1)
		export.Matches = nil
		same(s, "the rest", export, lobby.Export{
			Profile: must(p.Profile(ctx)), CreatedAt: s.now(), IdleSince: s.now(), Sessions: []time.Time{s.now().Add(store.SessionLife)},
			PartyCode: code, Search: &anywhere, Seats: []string{v.ServerID()}, Stats: must(p.Stats(ctx, p.ID)),
			Sanctions:       []lobby.Sanction{{Kind: "mute", Reason: "team-killing", Since: s.now()}},
			SanctionHistory: []lobby.SanctionChange{{At: s.now(), Kind: "mute", Reason: "team-killing"}},
		})
		eager := s.player()
		for range 60 { // each of the two lobbies allows 30
			must(eager.Export(ctx))
		}
		refused(s, errorOf(eager.Export(ctx)), "too_often")
	})
}

func TestOnlyIdleGuestsWhoNeverPlayedExpire(t *testing.T) {
	onBoth(t, func(s *scene) {
		s.run(store.SyncInterval)
		idle, played := s.player(), s.player()
		returning, banned := s.player(), s.player()
		must(s.studioSignIn(must(s.store().NewCredential(ctx, store.StudioRole, "login")), "steam:1", "Ann"))
		must(s.server(8).Report(ctx, match(line(played.ID, 1, 1))))
		s.operatorBans(banned, 0)
		must(rawSQL(s, s.location).Exec(fmt.Sprintf(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
			INSERT INTO players (id, name, secret_hash, created_ms, idle_since_ms) SELECT 'idle' || i, 'Bo', '', 1, %d FROM n`,
			store.TidyBatch, s.now().UnixMilli()+1)))
		s.passDays(3)
		same(s, "too early", s.tidy(4*day), 0)
		must(returning.SignIn(ctx, returning.Guest))
		s.passDays(2)
		same(s, "with expiry off", s.tidy(0), 0)
		expired, more, err := s.store().Tidy(ctx, 4*day)
		check(err)
		same(s, "one batch", expired <= store.TidyBatch && more, true)
		same(s, "in all", expired+s.tidy(4*day), store.TidyBatch+1)
		same(s, "accounts", s.count("players"), 4)

		for _, p := range []*player{played, returning, banned} {
			same(s, "a guest who stays", must(p.Resume(ctx, p.Guest, "Bo")).Profile.ID, p.ID)
		}
		session := must(idle.Resume(ctx, idle.Guest, "Bo"))
		same(s, "the expired guest is a new one", session.Profile.ID != idle.ID && session.Secret != "", true)
		s.setWallClock(year)
		s.stores = [2]*store.Store{s.open(), s.open()}
		same(s, "after a start with a wrong clock", s.tidy(4*day), 0)
	})
}

func TestTheGuestsOfVersion3GetTheWholeTimeAfterTheUpgradeAndCanBeDeleted(t *testing.T) {
	for _, engine := range engines {
		location := newDatabase(t, engine)
		restore(t, location, "version3", "version3-"+engine)
		s := newScene(t, location)
		s.passDays(2)
		before := s.count("players")
		same(t, "at the upgrade", s.tidy(day), 0)
		s.passDays(2)
		same(t, "later", s.tidy(day) > 0 && s.count("players") < before, true)
		const played = "f32fb78042b43e2429d03afba35c0103"
		same(t, "matches", len(must(s.store().Export(ctx, played, store.Start)).Matches), 1)
		must(s.store().DeleteAccount(ctx, played))
		same(t, "lines with the id", rowsOf(rawSQL(t, location), `SELECT name FROM lines WHERE player_id = '`+played+`'`), nil)
	}
}
