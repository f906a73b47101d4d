package admin

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/common/admincmd"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

// This file has the commands that act on the match.

func parseTeam(letter string) (sim.Team, error) {
	for team := sim.TeamA; team <= sim.MaxTeams; team++ {
		if evidence.TeamName(team) == letter {
			return team, nil
		}
	}
	return sim.NoTeam, errors.New(`team must be a letter from "a" to "p"`)
}

func (c *call) say(a *admincmd.Say) (result, error) {
	c.event.Text = string(a.Text)
	var to target
	var team sim.Team
	var err error
	switch hasPlayer := a.Player.Text != ""; {
	case hasPlayer && a.Team != "":
		err = errors.New("team cannot go with a player")
	case hasPlayer:
		to, err = search{given: a.Player, by: a.By, known: c.present()}.find()
		c.aimAt(to)
	case a.Team != "":
		team, err = parseTeam(a.Team)
		c.event.Details["team"] = a.Team
	}
	if err != nil {
		return result{}, err
	}
	if to.Loading {
		return result{}, fmt.Errorf("%q is still loading the map", to.Name)
	}
	return done(c.Match.Say(to.ID, team, string(a.Text)))
}

// takeReason checks a reason, and adds it to the evidence.
func (c *call) takeReason(reason admincmd.Text) (string, error) {
	if err := bans.CheckText("reason", string(reason)); err != nil {
		return "", err
	}
	c.event.Text = strings.TrimSpace(string(reason))
	return c.event.Text, nil
}

// reportSanction reports what the call has done to its target, with the details that it has so far.
func (c *call) reportSanction(action string) {
	details := maps.Clone(c.event.Details)
	delete(details, "via")
	c.Stream.Report(evidence.Event{
		Kind: evidence.Sanction, Action: action, Admin: c.admin.Name, Target: c.event.Target, Text: c.event.Text, Details: details,
	})
}

func (c *call) warn(a *admincmd.Warn) (result, error) {
	reason, err := c.takeReason(a.Reason)
	if err != nil {
		return result{}, err
	}
	t, err := c.aimAtPlaying(a.Whom, a.Reason)
	if err != nil {
		return result{}, err
	}
	if err := c.Match.Warn(t.ID, reason, c.admin.Name); err != nil {
		return result{}, err
	}
	return result{data: object{"warned": c.shown(t.Player)}, rows: [][]any{{"warned", t.ID, t.Name}}}, nil
}

func (c *call) kick(a *admincmd.Kick) (result, error) {
	reason, err := c.takeReason(a.Reason)
	if err != nil {
		return result{}, err
	}
	t, err := c.aim(search{given: a.Player, by: a.By, following: a.Reason, known: c.present()})
	if err != nil {
		return result{}, err
	}
	if err := c.Match.Kick(t.ID, cmp.Or(reason, "kicked by an admin")); err != nil {
		return result{}, err
	}
	c.reportSanction("kick")
	return result{data: object{"kicked": c.shown(t.Player)}, rows: [][]any{{"kicked", t.ID, t.Name}}}, nil
}

func (c *call) team(a *admincmd.Team) (result, error) {
	team, err := parseTeam(a.Team)
	if err != nil {
		return result{}, err
	}
	t, err := c.aimAtPlaying(a.Whom, "")
	if err != nil {
		return result{}, err
	}
	c.event.Details["team"] = a.Team
	return done(c.Match.SetTeam(t.ID, team))
}

func (c *call) teleport(a *admincmd.Teleport) (result, error) {
	t, err := c.aimAtPlaying(a.Whom, "")
	if err != nil {
		return result{}, err
	}
	if len(a.Feet) != 3 || max(slices.Max(a.Feet), -slices.Min(a.Feet)) > math.MaxFloat32 {
		return result{}, errors.New("feet must be a point in metres, as [x, y, z] or as --to X,Y,Z")
	}
	c.event.Details["feet"] = a.Feet
	return done(c.Match.Teleport(t.ID, geom.Vec3d{X: a.Feet[0], Y: a.Feet[1], Z: a.Feet[2]}))
}

func (c *call) pardon(whom admincmd.Whom) (result, error) {
	t, err := c.aimAtAnyone(whom, "")
	if err != nil {
		return result{}, err
	}
	return done(c.Match.Pardon(t.Identity))
}

var errLoading = failure(http.StatusConflict, "a map or the game is being loaded: try again when it has")

// loadMap lets only an owner give a path, as even the error for one tells what is on the server's disk.
func (c *call) loadMap(name string, load func(name string) error) (result, error) {
	if known := c.Match.Maps().Names; !c.sees(pathsRole) && !slices.Contains(known, name) {
		return result{}, failure(http.StatusNotFound, "there is no map %.64q: the maps are %s", name, strings.Join(known, ", "))
	}
	if !c.loading.TryLock() {
		return result{}, errLoading
	}
	defer c.loading.Unlock()
	c.event.Text = path.Base(strings.ReplaceAll(name, `\`, "/"))
	if err := load(name); err != nil {
		return result{}, c.withoutPaths("the map cannot be played", err)
	}
	return done(nil)
}

func (c *call) reload() (result, error) {
	if !c.loading.TryLock() {
		return result{}, errLoading
	}
	defer c.loading.Unlock()
	report, err := c.Match.ReloadSettings()
	if err != nil {
		return result{}, err
	}
	r := result{data: report}
	for line := range strings.Lines(report.String()) {
		r.rows = append(r.rows, []any{strings.TrimSuffix(line, "\n")})
	}
	var keys []string
	for _, change := range report.Changes {
		keys = append(keys, change.Key)
	}
	c.event.Text = strings.Join(keys, ", ")
	return r, nil
}
