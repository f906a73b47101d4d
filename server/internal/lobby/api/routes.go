package api

import (
	"cmp"
	_ "embed" // the OpenAPI file
	"strings"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

const (
	maxSubjectBytes = 256
	healthPath      = "/healthz"
	// exportRate is the pages of an export a second allowed to one player.
	exportRate, exportBurstS = 1, 30
)

//go:embed openapi.yaml
var openAPI []byte

type route struct {
	method, path string
	access       access
	serve        func(*call) (any, error)
}

// emptyResponse is the response of a route that has no result.
var emptyResponse = struct{}{}

var routes = []route{
	{"GET", healthPath, anyone, checkHealth},
	{"GET", "/v1/openapi.yaml", anyone, func(*call) (any, error) { return document(openAPI), nil }},

	{"POST", "/v1/guests", anyone, newGuest},
	{"POST", "/v1/session", anyone, signIn},
	{"DELETE", "/v1/session", players, func(c *call) (any, error) { return emptyResponse, c.store.SignOut(c.ctx, c.caller, c.bearer) }},
	{"POST", "/v1/studio/sessions", services, studioSignIn},
	{"GET", "/v1/profile", players, func(c *call) (any, error) { return c.store.Profile(c.ctx, c.caller) }},
	{"PATCH", "/v1/profile", players, changeProfile},
	{"GET", "/v1/account", players, exportAccount},
	{"DELETE", "/v1/account", players, func(c *call) (any, error) { return c.store.DeleteAccount(c.ctx, c.caller) }},

	{"GET", "/v1/party", players, func(c *call) (any, error) { return c.store.Party(c.ctx, c.caller) }},
	{"POST", "/v1/party", players, func(c *call) (any, error) { return c.store.NewParty(c.ctx, c.caller) }},
	{"POST", "/v1/party/members", players, joinParty},
	{"DELETE", "/v1/party/members/{id}", players, withID(func(c *call, id string) (any, error) {
		return emptyResponse, c.store.RemoveFromParty(c.ctx, c.caller, id)
	})},

	{"GET", "/v1/servers", anyone, listServers},
	{"POST", "/v1/servers/{id}/join", players, withID(joinServer)},
	{"POST", "/v1/queue", players, queue},
	{"GET", "/v1/queue", players, queueStatus},
	{"DELETE", "/v1/queue", players, func(c *call) (any, error) { return emptyResponse, c.store.Cancel(c.ctx, c.caller) }},

	{"GET", "/v1/players/{id}", anyone, withID(func(c *call, id string) (any, error) { return c.store.Stats(c.ctx, id) })},
	{"GET", "/v1/players/{id}/matches", anyone, withID(listMatches)},
	{"GET", "/v1/matches/{id}", anyone, withID(func(c *call, id string) (any, error) { return c.store.Match(c.ctx, id) })},
	{"GET", "/v1/leaderboard", anyone, leaderboard},
	{"GET", "/v1/totals", anyone, func(c *call) (any, error) { return c.store.Totals(c.ctx) }},

	{"POST", "/v1/fleet/heartbeat", servers, heartbeat},
	{"POST", "/v1/fleet/farewell", servers, farewell},
	{"POST", "/v1/fleet/results", servers, report},
	{"GET", "/v1/fleet/sanctions", servers, listSanctions},
	{"POST", "/v1/fleet/sanctions", servers, changeSanctions},
}

func withID(serve func(*call, string) (any, error)) func(*call) (any, error) {
	return func(c *call) (any, error) {
		var in validator
		id := in.id("id", c.r.PathValue("id"))
		if in.err != nil {
			return nil, in.err
		}
		return serve(c, id)
	}
}

var errNoGuests = refuse("forbidden", "", "this lobby takes no guests: sign in through the game's own login")

func newGuest(c *call) (any, error) {
	if c.config.NoGuests {
		return nil, errNoGuests
	}
	var guest struct {
		Name string `json:"name"`
	}
	in := c.body(&guest)
	guest.Name = in.name(guest.Name)
	if in.err != nil {
		return nil, in.err
	}
	if err := c.chargeAddress(c.limits.guests, c.config.GuestRate, guestBurstS, "new guests"); err != nil {
		return nil, err
	}
	return c.store.NewGuest(c.ctx, guest.Name)
}

func signIn(c *call) (any, error) {
	if c.config.NoGuests {
		return nil, errNoGuests
	}
	var guest lobby.Guest
	in := c.body(&guest)
	in.id("id", guest.ID)
	in.require(guest.Secret != "", "secret", "is missing")
	if in.err != nil {
		return nil, in.err
	}
	return c.store.SignIn(c.ctx, guest)
}

func studioSignIn(c *call) (any, error) {
	var player struct {
		Subject string `json:"subject"`
		Name    string `json:"name"`
	}
	in := c.body(&player)
	in.require(player.Subject != "", "subject", "is missing")
	in.text("subject", player.Subject, maxSubjectBytes)
	player.Name = in.name(player.Name)
	if in.err != nil {
		return nil, in.err
	}
	return c.store.StudioSignIn(c.ctx, player.Subject, player.Name)
}

func changeProfile(c *call) (any, error) {
	var change lobby.ProfileChange
	in := c.body(&change)
	if change.Name != nil {
		*change.Name = in.name(*change.Name)
	}
	if change.Loadout != nil && *change.Loadout != "" {
		in.accept("loadout", wire.CheckLabel("the loadout", *change.Loadout))
	}
	if change.Cosmetics != nil {
		in.accept("cosmetics", wire.CheckCosmetics(*change.Cosmetics))
	}
	if in.err != nil {
		return nil, in.err
	}
	return c.store.ChangeProfile(c.ctx, c.caller, change)
}

func exportAccount(c *call) (any, error) {
	q := c.query()
	after := q.cursor()
	if err := q.done(); err != nil {
		return nil, err
	}
	if err := c.chargeCaller("pages of an export", 1, exportRate, exportBurstS); err != nil {
		return nil, err
	}
	return c.store.Export(c.ctx, c.caller, after)
}

func joinParty(c *call) (any, error) {
	var invitation struct {
		Code string `json:"code"`
	}
	in := c.body(&invitation)
	code := strings.ToUpper(strings.TrimSpace(invitation.Code)) // normalized, as people type it by hand
	in.require(len(code) == store.CodeLength, "code", "must be %d letters and digits", store.CodeLength)
	in.text("code", code, store.CodeLength)
	if in.err != nil {
		return nil, in.err
	}
	return c.store.JoinParty(c.ctx, c.caller, code)
}

func joinServer(c *call, server string) (any, error) {
	q := c.query()
	alone := q.boolean("alone") == "true"
	if err := q.done(); err != nil {
		return nil, err
	}
	placement, err := c.store.Join(c.ctx, c.caller, server, alone)
	if err == nil {
		c.preferFamily(&placement.Address, &placement.OtherAddress)
	}
	return placement, err
}

func queueStatus(c *call) (any, error) {
	status, err := c.store.Status(c.ctx, c.caller)
	if status.Placement != nil {
		c.preferFamily(&status.Placement.Address, &status.Placement.OtherAddress)
	}
	return status, err
}

func queue(c *call) (any, error) {
	var search lobby.Search
	in := c.body(&search)
	in.kind(search)
	if in.err != nil {
		return nil, in.err
	}
	return c.store.Queue(c.ctx, c.caller, search)
}

func listMatches(c *call, player string) (any, error) {
	q := c.query()
	after, limit := q.cursor(), q.limit()
	if err := q.done(); err != nil {
		return nil, err
	}
	return c.store.Matches(c.ctx, player, after, limit)
}

func leaderboard(c *call) (any, error) {
	q := c.query()
	by := cmp.Or(q.get("by"), store.Rankings[0])
	after := q.cursor()
	limit := q.limit()
	if err := q.done(); err != nil {
		return nil, err
	}
	return c.store.Leaderboard(c.ctx, by, after, limit)
}
