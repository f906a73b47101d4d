package lobby_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/lobby/api"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

func (s *scene) studioSignIn(key, subject, name string) (session lobby.Session, err error) {
	err = s.endpoint.Call(ctx, "POST", "/v1/studio/sessions", key, map[string]string{"subject": subject, "name": name}, &session)
	return session, err
}

func TestEveryRouteIsUsedAsTheOpenAPIFileSays(t *testing.T) {
	onBoth(t, func(s *scene) {
		v, party := s.server(8), s.queued(2, anywhere)
		p, m := party[0], match(line(party[0].ID, 1, 1))
		check(s.endpoint.Call(ctx, "GET", "/healthz", "", nil, nil))
		check(s.endpoint.Call(ctx, "GET", "/v1/openapi.yaml", "", nil, nil))
		must(s.studioSignIn(must(s.store().NewCredential(ctx, store.StudioRole, "login")), "steam:1", "Ann"))
		must(p.SignIn(ctx, p.Guest))
		must(p.Profile(ctx))
		must(p.ChangeProfile(ctx, lobby.ProfileChange{}))
		must(p.Party(ctx))
		must(p.Join(ctx, s.listed()[0]))
		must(p.Status(ctx))
		check(p.Cancel(ctx))
		check(p.RemoveFromParty(ctx, party[1].ID))
		must(v.Report(ctx, m))
		must(p.Stats(ctx, p.ID))
		must(p.Matches(ctx, p.ID, nil))
		must(p.Match(ctx, m.ID))
		must(p.Leaderboard(ctx, nil))
		must(p.Totals(ctx))
		must(p.Export(ctx))
		must(party[1].Delete(ctx))
		s.change(v, ban(p))
		must(v.Sanctions(ctx, ""))
		check(p.SignOut(ctx))
		check(v.Deregister(ctx))
		for path, item := range spec.Paths.Map() {
			for method, operation := range item.Operations() {
				if _, ok := s.succeeded.Load(operation); !ok {
					s.Errorf("%s %s was not tried", method, path)
				}
				if len(*operation.Security) > 0 {
					path := strings.Replace(path, "{id}", p.ID, 1)
					refused(s, s.endpoint.Call(ctx, method, path, "", nil, nil), "unauthorized")
					refused(s, s.endpoint.Call(ctx, method, path, p.Secret, nil, nil), "unauthorized")
				}
			}
		}
	})
}

func TestAGuestKeepsTheirProfileAcrossSessions(t *testing.T) {
	onBoth(t, func(s *scene) {
		p, name := s.player(), `'); DROP TABLE players; -- "é"`
		must(p.ChangeProfile(ctx, lobby.ProfileChange{Name: &name, Loadout: new("medic")}))
		must(p.ChangeProfile(ctx, lobby.ProfileChange{Cosmetics: new("hat=3")}))
		refused(s, errorOf(p.SignIn(ctx, lobby.Guest{ID: p.ID, Secret: s.player().Secret})), "unauthorized")

		s.pass(store.SessionLife)
		refused(s, errorOf(p.Profile(ctx)), "unauthorized")
		s.expire()
		same(s, "sessions after clean-up", s.count("sessions"), 0)
		same(s, "profile", must(p.SignIn(ctx, p.Guest)).Profile, lobby.Profile{ID: p.ID, Name: name, Loadout: "medic", Cosmetics: "hat=3"})

		first := *p.Client
		for range store.MaxSessions {
			must(first.Profile(ctx))
			s.pass(time.Second)
			must(p.SignIn(ctx, p.Guest))
		}
		refused(s, errorOf(first.Profile(ctx)), "unauthorized")
		check(p.SignOut(ctx))
		refused(s, errorOf(p.Profile(ctx)), "unauthorized")
	})
}

func TestSignInsThatRaceKeepToTheLimitOfSessions(t *testing.T) {
	onBoth(t, func(s *scene) {
		p := s.player()
		var race sync.WaitGroup
		for range 5 * store.MaxSessions {
			race.Go(func() { must(s.store().SignIn(ctx, p.Guest)) })
		}
		race.Wait()
		same(s, "sessions", s.count("sessions"), store.MaxSessions)
	})
}

func TestAStudioVouchesForItsPlayers(t *testing.T) {
	onBoth(t, func(s *scene) {
		guest := s.player()
		key := must(s.store().NewCredential(ctx, store.StudioRole, "login"))
		s.configure(api.Config{NoGuests: true, AddressRate: 100})
		refused(s, errorOf(s.public.NewGuest(ctx, "Ann")), "forbidden")
		refused(s, errorOf(guest.SignIn(ctx, guest.Guest)), "forbidden")
		refused(s, errorOf(guest.Queue(ctx, anywhere)), "unauthorized")

		first := must(s.studioSignIn(key, "steam:1", "Ann"))
		again := must(s.studioSignIn(key, "steam:1", "Anna"))
		same(s, "the same subject", again.Profile, lobby.Profile{ID: first.Profile.ID, Name: "Anna"})
		same(s, "another subject is the same player", must(s.studioSignIn(key, "steam:2", "Anna")).Profile.ID == first.Profile.ID, false)
		client := &lobby.Client{Endpoint: s.endpoint, Token: first.Token}
		refused(s, errorOf(client.ChangeProfile(ctx, lobby.ProfileChange{Name: new("Admin"), Loadout: new("medic")})), "forbidden")
		same(s, "profile", must(client.Profile(ctx)), again.Profile)

		refused(s, errorOf(s.studioSignIn(s.credential, "steam:1", "Ann")), "unauthorized")
		refused(s, lobbyclient.NewClient(s.endpoint, key).Deregister(ctx), "unauthorized")
		check(s.store().Revoke(ctx, "login"))
		check(s.store().AdoptCredential(ctx, store.StudioRole, key))
		refused(s, errorOf(s.studioSignIn(key, "steam:1", "Ann")), "unauthorized")
	})
}

func TestNoSecretIsStored(t *testing.T) {
	onBoth(t, func(s *scene) {
		p, v := s.player(), s.server(8)
		placement, dump := must(p.Join(ctx, v.ServerID())), s.dump()
		same(s, "the dump has the player", strings.Contains(dump, p.ID), true)
		for _, secret := range []string{p.Secret, p.Token, s.credential, placement.Ticket} {
			if strings.Contains(dump, secret[len(secret)-20:]) {
				s.Errorf("%s is in the database", secret)
			}
		}
	})
}

func TestRatesAreLimitedWithoutStarvingNeighbours(t *testing.T) {
	s := newScene(t, newDatabase(t, "sqlite"))
	s.configure(api.Config{AddressRate: 2, GuestRate: 0.01})
	s.lobbies[1] = s.lobbies[0]
	allowed := func(try func() error) (count int) {
		for ; count < 1000; count++ {
			if err := try(); err != nil && err.(*lobby.Error).Status == http.StatusTooManyRequests { //nolint:errorlint // never wrapped
				same(t, "Retry-After", err.(*lobby.Error).RetryAfter, time.Second) //nolint:errorlint // as above
				break
			}
		}
		return count
	}
	p, neighbour := s.player(), s.player()
	must(p.Profile(ctx))
	must(neighbour.Profile(ctx))
	refused(t, errorOf(s.public.NewGuest(ctx, "third")), "too_often")
	wrong := &lobby.Client{Endpoint: s.endpoint, Token: "wrong"}
	same(t, "wrong tokens, after 5 requests of a burst of 20", allowed(func() error { return errorOf(wrong.Profile(ctx)) }), 15)
	same(t, "a session's burst", allowed(func() error { return errorOf(p.Profile(ctx)) }), 100)
	must(neighbour.Servers(ctx, nil))
	s.pass(time.Second)
	same(t, "a second later", allowed(func() error { return errorOf(s.public.Totals(ctx)) }), 2)

	// A player may make 10 requests a second. Each of these spends one, and the next is charged to the address.
	for how, renew := range map[string]func(){
		"a route that is not a player's": func() { refused(t, lobbyclient.NewClient(s.endpoint, p.Token).Deregister(ctx), "unauthorized") },
		"a new session":                  func() { must(p.SignIn(ctx, p.Guest)) },
	} {
		allowed(func() error { return errorOf(p.Profile(ctx)) })
		s.pass(time.Second)
		renew()
		same(t, "requests after "+how, allowed(func() error { return errorOf(p.Profile(ctx)) }), 10)
	}

	check(lobbyclient.NewClient(s.endpoint, s.credential).Deregister(ctx))
	check(s.store().Revoke(ctx, "fleet"))
	s.pass(time.Hour)
	revoked := &lobby.Client{Endpoint: s.endpoint, Token: s.credential}
	same(t, "public routes with a revoked credential", allowed(func() error { return errorOf(revoked.Totals(ctx)) }), 20)
}

func TestANameIsNormalizedAsAServerWouldAndFitsInAnyScript(t *testing.T) {
	onBoth(t, func(s *scene) {
		v := s.server(8)
		p := s.player()
		key := must(s.store().NewCredential(ctx, store.StudioRole, "login"))
		long := strings.Repeat("कि", 32)
		for typed, want := range map[string]string{"Ann\x20": "Ann", "Ann\u00a0": "Ann", "A\u200bnn": "Ann", "Zoe\u0308": "Zoë", long: long} {
			same(s, "a guest", must(s.public.NewGuest(ctx, typed)).Profile.Name, want)
			same(s, "a studio's player", must(s.studioSignIn(key, "steam:1", typed)).Profile.Name, want)
			same(s, "a change", must(p.ChangeProfile(ctx, lobby.ProfileChange{Name: &typed})).Name, want)
		}
		for _, typed := range []string{"\u3164", long + "x"} {
			refused(s, errorOf(s.public.NewGuest(ctx, typed)), "invalid")
			refused(s, errorOf(s.studioSignIn(key, "steam:1", typed)), "invalid")
			refused(s, errorOf(p.ChangeProfile(ctx, lobby.ProfileChange{Name: &typed})), "invalid")
		}
		same(s, "a ticket", v.admit(new(must(newPlayer(s.endpoint, long).Join(ctx, v.ServerID())))).Name, long)
		fullest := match(slices.Repeat([]lobby.Line{line(p.ID, 1, 1)}, lobbyclient.MaxLines)...)
		for i := range fullest.Lines {
			fullest.Lines[i].Name = strings.Repeat("<", 31) + "a" + strings.Repeat("\u0301", 80)
		}
		must(v.Report(ctx, fullest))
	})
}

func TestAnAccountWhoseStoredNameWouldBeRefusedStillPlays(t *testing.T) {
	onBoth(t, func(s *scene) {
		v := s.server(8)
		for stored, want := range map[string]string{"Ann \u200b": "Ann", "\u3164": "Player"} {
			p := s.player()
			must(rawSQL(s, s.location).Exec(`UPDATE players SET name = $1 WHERE id = $2`, stored, p.ID))
			must(v.Report(ctx, match(line(p.ID, 1, int64(100/len(stored))))))
			same(s, "the profile", must(p.SignIn(ctx, p.Guest)).Profile.Name, want)
			same(s, "the party", must(p.NewParty(ctx)).Members[0].Name, want)
			same(s, "the record", must(p.Stats(ctx, p.ID)).Name, want)
			same(s, "the ticket", v.admit(new(must(p.Join(ctx, v.ServerID())))).Name, want)
		}
		board := must(s.public.Leaderboard(ctx, nil)).Items
		same(s, "the leaderboard", []string{board[0].Name, board[1].Name}, []string{"Player", "Ann"})
	})
}
