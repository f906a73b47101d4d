package admin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

type route struct {
	method string
	run    func(a *API, body []byte) (any, error)
}

var routes = map[string]route{
	"/v1/status":   get(func(a *API) any { return a.match.Status() }),
	"/v1/players":  get(func(a *API) any { return object{"players": append([]Player{}, a.match.Players()...)} }),
	"/v1/bans":     get(func(a *API) any { return object{"bans": a.bans.All(bans.Ban, time.Now())} }),
	"/v1/kick":     post((*API).kick),
	"/v1/ban":      post((*API).ban),
	"/v1/unban":    post((*API).unban),
	"/v1/say":      post((*API).say),
	"/v1/teleport": post((*API).teleport),
	"/v1/map":      post((*API).changeMap),
	"/v1/reload":   post((*API).reload),
	"/v1/drain":    post((*API).drain),
}

type object = map[string]any

func get(read func(*API) any) route {
	return route{http.MethodGet, func(a *API, _ []byte) (any, error) { return read(a), nil }}
}

// post makes a route with a JSON body. It refuses unknown fields: a misspelt "for" would make a ban permanent.
func post[Request any](act func(*API, Request) (object, error)) route {
	return route{http.MethodPost, func(a *API, body []byte) (any, error) {
		var request Request
		decoder := json.NewDecoder(bytes.NewReader(body))
		decoder.DisallowUnknownFields()
		err := decoder.Decode(&request)
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, fmt.Errorf("%s cannot be that %s", cmp.Or(wrong.Field, "the body"), wrong.Value)
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("the body is not this route's JSON: %w", err)
		}
		if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
			return nil, errors.New("the body goes on after its JSON object")
		}
		return act(a, request)
	}}
}

func (a *API) player(id sim.ID) (Player, error) {
	if id == 0 {
		return Player{}, errors.New("player is missing: give an id from /v1/players")
	}
	for _, p := range a.match.Players() {
		if p.ID == id {
			return p, nil
		}
	}
	return Player{}, statusError{http.StatusNotFound, fmt.Errorf("no player has the id %d", id)}
}

// checkPlaying returns an error unless the player exists and has finished loading.
func (a *API) checkPlaying(id sim.ID) error {
	p, err := a.player(id)
	if err == nil && p.Loading {
		return fmt.Errorf("%q is still loading the map", p.Name)
	}
	return err
}

func (a *API) kick(r struct {
	Player sim.ID `json:"player"`
	Reason string `json:"reason"`
}) (object, error) {
	p, err := a.player(r.Player)
	if err = cmp.Or(err, bans.CheckText("reason", r.Reason)); err != nil {
		return nil, err
	}
	return object{"kicked": []Player{p}}, a.match.Kick(p.ID, cmp.Or(strings.TrimSpace(r.Reason), "kicked by an admin"))
}

func (a *API) ban(r struct {
	Player  sim.ID `json:"player"`
	Address string `json:"address"`
	Reason  string `json:"reason"`
	For     string `json:"for"`
	Force   bool   `json:"force"`
}) (object, error) {
	now := time.Now()
	ban, err := a.target(r.Player, r.Address)
	if err = cmp.Or(err, bans.CheckText("reason", r.Reason)); err != nil {
		return nil, err
	}
	if !r.Force {
		if err := bans.CheckWidth(ban.Address); err != nil {
			return nil, err
		}
	}
	ban.Reason, ban.Since = r.Reason, now.UTC().Truncate(time.Second)
	if r.For != "" {
		length, err := bans.ParseLength(r.For)
		if err != nil {
			return nil, err
		}
		ban.Until = ban.Since.Add(length)
	}
	if err := a.bans.Add(ban, now); err != nil {
		return nil, banListError(err)
	}
	return a.save("ban", object{"ban": ban, "kicked": a.KickBanned()})
}

// save writes the ban list after a change. The change stays in force even if that fails.
func (a *API) save(what string, done object) (object, error) {
	if err := a.bans.Save(time.Now()); err != nil {
		return nil, notSaved{done, fmt.Errorf("the %s is in force, but not saved yet; the server keeps trying: %w", what, err)}
	}
	if !a.bans.HasFile() {
		done["warning"] = "the server has no state folder, so its bans end with it"
	}
	return done, nil
}

func (a *API) target(id sim.ID, address string) (bans.Entry, error) {
	if (id == 0) == (address == "") {
		return bans.Entry{}, errors.New("give either a player or an address")
	}
	if id == 0 {
		prefix, err := bans.ParseAddress(address)
		return bans.Entry{Kind: bans.Ban, Address: prefix}, err
	}
	p, err := a.player(id)
	if err == nil && !p.Address.IsValid() {
		err = fmt.Errorf("%q is one of the server's own bots, and has no address to ban", p.Name)
	}
	return bans.BanOf("", p.Name, p.Address.Addr()), err
}

func banListError(err error) error {
	if errors.Is(err, bans.ErrNotListed) {
		return statusError{http.StatusNotFound, err}
	}
	return err
}

// KickBanned removes everyone whom a ban covers, and returns them.
func (a *API) KickBanned() []Player {
	kicked, now := []Player{}, time.Now()
	for _, p := range a.match.Players() {
		// A kick fails only if the player has just left.
		if ban, ok := a.bans.FindBan("", p.Address.Addr(), now); ok && a.match.Kick(p.ID, ban.Notice()) == nil {
			kicked = append(kicked, p)
		}
	}
	return kicked
}

func (a *API) unban(r struct {
	Address string `json:"address"`
}) (object, error) {
	prefix, err := bans.ParseAddress(r.Address)
	if err != nil {
		return nil, err
	}
	if err := a.bans.LiftAddress(prefix, time.Now()); err != nil {
		return nil, banListError(err)
	}
	return a.save("unban", object{})
}

func (a *API) say(r struct {
	Text string `json:"text"`
	Team string `json:"team"`
	// Player is a pointer so that an id of 0 is an error, and does not send a private line to everyone.
	Player *sim.ID `json:"player"`
}) (object, error) {
	to := sim.NoTeam
	for team := sim.TeamA; team <= sim.MaxTeams; team++ {
		if TeamName(team) == r.Team {
			to = team
		}
	}
	if r.Team != "" && (to == sim.NoTeam || r.Player != nil) {
		return nil, errors.New(`team must be a letter from "a" to "p", and cannot go with a player`)
	}
	if r.Player == nil {
		return object{}, a.match.Say(0, to, r.Text)
	}
	if err := a.checkPlaying(*r.Player); err != nil {
		return nil, err
	}
	return object{}, a.match.Say(*r.Player, to, r.Text)
}

func (a *API) teleport(r struct {
	Player sim.ID    `json:"player"`
	Feet   []float64 `json:"feet"`
}) (object, error) {
	if err := a.checkPlaying(r.Player); err != nil {
		return nil, err
	}
	if len(r.Feet) != 3 || max(slices.Max(r.Feet), -slices.Min(r.Feet)) > math.MaxFloat32 {
		return nil, errors.New("feet must be a point in metres, as [x, y, z]")
	}
	return object{}, a.match.Teleport(r.Player, geom.Vec3d{X: r.Feet[0], Y: r.Feet[1], Z: r.Feet[2]})
}

func (a *API) changeMap(r struct {
	Map string `json:"map"`
}) (object, error) {
	if r.Map == "" {
		return nil, errors.New("map is missing")
	}
	if !a.loading.TryLock() {
		return nil, statusError{http.StatusConflict, errors.New("another map is being loaded: try again when it has")}
	}
	defer a.loading.Unlock()
	return object{}, a.match.ChangeMap(r.Map)
}

func (a *API) reload(struct{}) (object, error) {
	if !a.loading.TryLock() {
		return nil, statusError{http.StatusConflict, errors.New("a map or the game is being loaded: try again when it has")}
	}
	defer a.loading.Unlock()
	changed, err := a.match.Reload()
	return object{"changed": changed}, err
}

func (a *API) drain(struct{}) (object, error) {
	a.match.Drain()
	return object{}, nil
}
