package lobby_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/lobby/store"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

const day = 24 * time.Hour

func sanction(kind bans.Kind, p *player) lobbyclient.Change {
	entry := bans.Entry{Kind: kind, Identity: "account:" + p.ID, Name: "Zoë", Reason: "team-killing", By: "admin-ann"}
	return lobbyclient.Change{ID: lobbyclient.NewID(), Server: "Night shift", Sanction: lobbyclient.Sanction{Entry: entry}}
}

func ban(p *player) lobbyclient.Change { return sanction(bans.Ban, p) }

func unban(p *player) lobbyclient.Change {
	change := ban(p)
	change.Lifted = true
	return change
}

// change sends changes that were made just now, unless they have a time, and returns the outcomes.
func (s *scene) change(v *server, changes ...lobbyclient.Change) string {
	for i := range changes {
		if changes[i].Since.IsZero() {
			changes[i].Since = s.now()
		}
	}
	return fmt.Sprint(must(v.ChangeSanctions(ctx, lobbyclient.Changes{Now: s.now(), Items: changes})))
}

func (s *scene) operatorBans(p *player, length time.Duration) {
	must(s.store().GiveSanction(ctx, ban(p).Entry, length))
}

func (s *scene) hostServer(host string, capacity int, changes ...func(*server)) *server {
	return newServer(s.endpoint, must(s.store().NewCredential(ctx, store.ServerRole, host)), s.now, capacity, changes...)
}

// A reader follows the sanctions as a server does.
type reader struct {
	*server
	cursor string
	known  map[string]lobbyclient.Sanction
}

// sources returns whose sanctions the reader has, once it is up to date.
func (r *reader) sources() (sources []string) {
	for more := true; more; {
		page := must(r.Sanctions(ctx, r.cursor))
		if page.Reset {
			r.known = map[string]lobbyclient.Sanction{}
		}
		for _, e := range page.Items {
			key := fmt.Sprint(e.Kind, e.Identity, e.Source)
			r.known[key] = e
			if e.Lifted {
				delete(r.known, key)
			}
		}
		r.cursor, more = page.Cursor, page.More
	}
	for e := range maps.Values(r.known) {
		sources = append(sources, e.Source)
	}
	slices.Sort(sources)
	return sources
}

func TestAHostsBanHoldsOnItsOwnServersUntilTheOperatorTrustsIt(t *testing.T) {
	onBoth(t, func(s *scene) {
		a, b := &reader{server: s.hostServer("a", 8)}, &reader{server: s.hostServer("b", 8)}
		p := s.player()
		sibling := &reader{server: newServer(s.endpoint, must(s.store().NewHostCredential(ctx, store.ServerRole, "a2", "a")), s.now, 8)}
		version := must(b.Client.Heartbeat(ctx, b.Heartbeat)).Sanctions
		forged := ban(p)
		forged.Source = store.Operator
		same(s, "outcomes", s.change(a.server, forged, forged), "[done repeat]")
		same(s, "a heartbeat shows it", must(b.Client.Heartbeat(ctx, b.Heartbeat)).Sanctions != version, true)
		same(s, "the lists", [][]string{a.sources(), sibling.sources(), b.sources()}, [][]string{{"host:a"}, {"host:a"}, nil})
		refused(s, errorOf(p.Join(ctx, sibling.ServerID())), "banned")
		must(p.Join(ctx, b.ServerID()))

		must(s.store().SetTrust(ctx, "a", true, "olga"))
		same(s, "once trusted", b.sources(), []string{"host:a"})
		same(s, "the other host's admin", slices.Collect(maps.Values(b.known))[0].By, "")
		refused(s, errorOf(p.Status(ctx)), "banned")
		same(s, "another host lifts it", s.change(b.server, unban(p)), "[not_listed]")
		must(s.store().SetTrust(ctx, "a2", false, "olga"))
		same(s, "once distrusted", b.sources(), nil)

		s.operatorBans(p, 0)
		same(s, "a host lifts its own", s.change(sibling.server, unban(p), unban(p)), "[done not_listed]")
		same(s, "what is left", a.sources(), []string{store.Operator})
		s.change(b.server, ban(p))
		same(s, "the operator lifts all", must(s.store().LiftSanctions(ctx, ban(p).Entry)), []string{"host:b", store.Operator})
		same(s, "at the end", [][]string{a.sources(), b.sources()}, [][]string{nil, nil})
		must(p.Join(ctx, a.ServerID()))

		var history []string
		for _, r := range slices.Backward(must(s.store().SanctionHistory(ctx, "", 100))) {
			history = append(history, fmt.Sprintln(r.Action, r.Source, r.Outcome, r.Credential, r.By))
		}
		same(s, "the history", strings.Join(history, ""), "give host:a done a admin-ann\ntrust host:a done  olga\nlift host:b not_listed b admin-ann\n"+
			"distrust host:a done  olga\ngive operator done  admin-ann\nlift host:a done a2 admin-ann\nlift host:a not_listed a2 admin-ann\n"+
			"give host:b done b admin-ann\nlift host:b done  admin-ann\nlift operator done  admin-ann\n")
	})
}

func TestServersWithACredentialFromTheSettingsBanEverywhereAndKeepTheirBansOverAChangeOfIt(t *testing.T) {
	onBoth(t, func(s *scene) {
		check(s.stores[0].AdoptCredential(ctx, store.ServerRole, "old"))
		check(s.stores[0].AdoptCredential(ctx, store.ServerRole, "new"))
		other, p := &reader{server: s.server(8)}, s.player()
		s.change(newServer(s.endpoint, "old", s.now, 8), ban(p))
		same(s, "another host's list", other.sources(), []string{store.Settings})
		same(s, "lifting", s.change(newServer(s.endpoint, "new", s.now, 8), unban(p)), "[done]")
	})
}

func TestABannedLeaderIsToldWhyAndTheirPartyKeepsItsPlace(t *testing.T) {
	onBoth(t, func(s *scene) {
		v := s.server(4, teams(2, 2))
		party, later := s.queued(3, lobby.Search{Version: version, Region: "us"}), s.queued(2, lobby.Search{Version: version, Region: "us"})
		p, code := party[0], must(party[0].Party(ctx)).Code
		s.operatorBans(p, time.Hour)
		for _, err := range []error{
			errorOf(p.Status(ctx)), errorOf(p.Party(ctx)), errorOf(p.Queue(ctx, anywhere)), errorOf(p.Join(ctx, v.ServerID())),
			errorOf(p.JoinAlone(ctx, v.ServerID())), errorOf(p.NewParty(ctx)), errorOf(p.JoinParty(ctx, code)),
		} {
			refused(s, err, "banned")
			told, _ := errors.AsType[*lobby.Error](err)
			same(s, "the message", told.Message, "you are banned until 2030-01-01 01:00 UTC: team-killing")
			same(s, "the end", told.Ban.Until, s.now().Add(time.Hour))
		}
		same(s, "the new leader", must(party[2].Party(ctx)).Members[0].ID, party[1].ID)
		us := s.server(4, teams(0, 2), func(v *server) { v.Region = "us" })
		s.matchmake()
		same(s, "places", []string{party[1].where(), party[2].where(), later[0].where()}, []string{us.ServerID(), us.ServerID(), "waiting"})
		s.pass(time.Hour)
		must(p.Queue(ctx, anywhere))
	})
}

func TestABanWithdrawsATicketAndKeepsItsSeat(t *testing.T) {
	onBoth(t, func(s *scene) {
		v, p := s.server(2, teams(1, 0)), s.player()
		s.hostServer("other", 8)
		must(p.Join(ctx, v.ServerID()))
		s.change(v, ban(p))
		same(s, "the player", p.where(), "idle")
		refused(s, errorOf(s.player().Join(ctx, v.ServerID())), "full")
	})
}

func TestMatchmakingKeepsAPartyOffTheServersThatHaveBannedAMember(t *testing.T) {
	onBoth(t, func(s *scene) {
		fullest, other := s.server(8, teams(1, 1)), s.hostServer("other", 8, func(v *server) { v.Region = "us" })
		before, stuck := s.queued(2, anywhere), s.queued(1, lobby.Search{Version: version, Region: "eu"})[0]
		after := s.party(2)
		s.change(fullest, ban(before[1]), ban(after[1]), ban(stuck))
		refused(s, errorOf(after[0].Join(ctx, fullest.ServerID())), "forbidden")
		refused(s, errorOf(after[0].Queue(ctx, lobby.Search{Version: version, Region: "eu"})), "forbidden")
		must(after[0].Queue(ctx, anywhere))
		innocent := s.queued(1, anywhere)[0]
		s.matchmake()
		same(s, "places", []string{before[1].where(), after[1].where(), innocent.where(), stuck.where()},
			[]string{other.ServerID(), other.ServerID(), fullest.ServerID(), "idle"})
		refused(s, errorOf(stuck.Queue(ctx, lobby.Search{Version: version, Region: "eu"})), "banned")
	})
}

func TestADelayedChangeLosesToANewerOneWhateverItsServersClockSays(t *testing.T) {
	onBoth(t, func(s *scene) {
		v, p := &reader{server: s.server(8)}, s.player()
		delayed := unban(p)
		delayed.Since = s.now()
		s.pass(time.Minute)
		behind := s.now().Add(-day)
		timed := ban(p)
		timed.Since = behind
		timed.Until = behind.Add(time.Hour)
		must(v.ChangeSanctions(ctx, lobbyclient.Changes{Now: behind, Items: []lobbyclient.Change{timed}}))
		same(s, "the delayed one", s.change(v.server, delayed), "[superseded]")
		same(s, "the end", must(s.store().Sanctions(ctx, timed.Identity))[0].Until, s.now().Add(time.Hour))
	})
}

func TestAServersOwnBanDoesNotShortenAnAdminsButAnAdminsDoes(t *testing.T) {
	onBoth(t, func(s *scene) {
		v, p := s.server(8), s.player()
		timed := func(by string) lobbyclient.Change {
			change := ban(p)
			change.By = by
			change.Until = s.now().Add(day)
			return change
		}
		same(s, "the server's own", s.change(v, ban(p), timed(bans.ByServer)), "[done superseded]")
		same(s, "the end", must(s.store().Sanctions(ctx, ban(p).Identity))[0].Until, time.Time{})
		same(s, "an admin's", s.change(v, timed("sam")), "[done]")
	})
}

func TestABadChangeHoldsUpNoOtherAndChangesAreLimitedInRate(t *testing.T) {
	onBoth(t, func(s *scene) {
		v, p := s.server(8), s.player()
		changes := []lobbyclient.Change{ban(p), ban(p), ban(p), ban(p), ban(p)}
		changes[0].Kind = "exile"
		changes[1].Identity = "nobody"
		changes[2].Reason = strings.Repeat("x", bans.MaxTextBytes+1)
		changes[3].Until = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)
		changes[4].Reason = "it's \x00 \u202e'); --"
		same(s, "outcomes", s.change(v, changes...), "[invalid invalid invalid invalid done]")
		tooMany := lobbyclient.Changes{Now: s.now(), Items: slices.Repeat(changes[:1], lobbyclient.MaxChanges+1)}
		refused(s, errorOf(v.ChangeSanctions(ctx, tooMany)), "invalid")
		tooMany.Items = tooMany.Items[1:]
		var err error
		for range 21 { // each of the two lobbies takes 10 of these
			_, err = v.ChangeSanctions(ctx, tooMany)
		}
		refused(s, err, "too_often")
	})
}

func TestALongListComesInPagesAndMissesNoChangeMadeMeanwhile(t *testing.T) {
	onBoth(t, func(s *scene) {
		r, first := &reader{server: s.server(8)}, s.player()
		s.change(r.server, ban(first))
		must(rawSQL(s, s.location).Exec(fmt.Sprintf(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
			INSERT INTO sanctions SELECT 'account:' || i, kind, source, name, reason, given_by, since_ms, until_ms, lifted, revision + i FROM n, sanctions`,
			lobbyclient.SanctionsPerPage)))
		s.pass(time.Minute)
		s.change(r.server, ban(s.player()))
		page := must(r.Sanctions(ctx, "nonsense"))
		same(s, "the first page", fmt.Sprint(page.Reset, page.More, len(page.Items)), "true true 1000")
		s.change(r.server, unban(first))
		page = must(r.Sanctions(ctx, page.Cursor))
		same(s, "the second", fmt.Sprint(page.Reset, page.More, len(page.Items), page.Items[2].Lifted), "false false 3 true")
		same(s, "nothing new", len(must(r.Sanctions(ctx, page.Cursor)).Items), 0)
		same(s, "another source's cursor", must(s.hostServer("other", 8).Sanctions(ctx, page.Cursor)).Reset, true)
		s.pass(store.CursorLife + time.Second)
		same(s, "an old cursor", must(r.Sanctions(ctx, page.Cursor)).Reset, true)
	})
}

func TestAFullServerGetsItsVIPsAndAsManyOthersAsItsQueueHolds(t *testing.T) {
	onBoth(t, func(s *scene) {
		v, vip := s.server(4, teams(2, 2), func(v *server) { v.VIPSeats = 1 }), s.player()
		refused(s, errorOf(vip.Join(ctx, v.ServerID())), "full")
		s.change(s.hostServer("other", 2, standby), sanction(bans.VIP, vip))
		refused(s, errorOf(vip.Join(ctx, v.ServerID())), "full")
		s.change(v, sanction(bans.VIP, vip))
		same(s, "a VIP's team", must(vip.Join(ctx, v.ServerID())).Team, 0)

		v.QueueLength = 4
		v.Queued = 1
		v.beat()
		refused(s, errorOf(s.party(3)[0].Join(ctx, v.ServerID())), "party_too_large")
		pair := s.party(2)
		must(pair[0].Join(ctx, v.ServerID()))
		same(s, "a member", pair[1].where(), v.ServerID())
		refused(s, errorOf(s.player().Join(ctx, v.ServerID())), "full")
		must(vip.Join(ctx, v.ServerID()))
		searching := s.queued(1, lobby.Search{Version: version, Mode: "warfare"})[0]
		s.matchmake()
		same(s, "quick play", searching.where(), "waiting")

		v.OwnVIPs = true
		v.beat()
		must(s.player().Join(ctx, v.ServerID()))
		listed := must(s.public.Servers(ctx, nil)).Items[0]
		same(s, "the list", [3]int{listed.VIPSeats, listed.Queued, listed.QueueLength}, [3]int{1, 1, 4})
	})
}

func TestQuickPlayPlacesAPlayerWhomOneServerKeepsOutOnAnother(t *testing.T) {
	onBoth(t, func(s *scene) {
		search := lobby.Search{Version: version}
		fuller, other := s.server(16, teams(3, 3)), s.server(16)
		party := s.party(2)
		placed := func(p *player) string {
			must(p.Queue(ctx, search))
			s.matchmake()
			return p.where()
		}
		fuller.Barred = []string{lobbyclient.NewID(), party[1].ID}
		fuller.beat()
		same(s, "their party", placed(party[0]), other.ServerID())
		same(s, "someone else", placed(s.player()), fuller.ServerID())

		must(party[0].Queue(ctx, search))
		other.Barred = []string{party[0].ID}
		other.beat()
		s.matchmake()
		same(s, "with nowhere left", party[0].where(), string(lobby.Idle))
		refused(s, errorOf(party[0].Queue(ctx, search)), "forbidden")

		fuller.Barred = nil
		fuller.beat()
		same(s, "once the ban is over", placed(party[0]), fuller.ServerID())
	})
}
