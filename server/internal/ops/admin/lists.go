package admin

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"time"

	"github.com/salient-net/salient/core/common/admincmd"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

// This file has the commands for bans, mutes and reserved slots.

// addressKeptFor is how long after a player has left a ban still covers their address. Later it may be another's.
const addressKeptFor = time.Hour

// added has the word for someone who has been given an entry.
var added = map[bans.Kind]string{bans.Ban: "banned", bans.Mute: "muted", bans.VIP: "reserved"}

// shownEntry returns an entry as the caller may see it.
func (c *call) shownEntry(e bans.Entry) bans.Entry {
	if !c.sees(addressesRole) {
		e.Address = netip.Prefix{}
	}
	return e
}

func until(e bans.Entry) string {
	if e.Until.IsZero() {
		return "for ever"
	}
	return e.Until.UTC().Format(time.RFC3339)
}

func (c *call) list(kind bans.Kind, filter admincmd.Filter) result {
	listed := []bans.Entry{}
	rows := [][]any{{"address", "until", "identity", "by", "name", "reason"}}
	for _, e := range c.Bans.All(kind, time.Now()) {
		if matches(filter, e.Name, e.Identity) {
			e = c.shownEntry(e)
			by := cmp.Or(e.By, "-")
			if e.Source != "" {
				by += " (" + e.Source + ")"
			}
			listed = append(listed, e)
			rows = append(rows, []any{orDash(e.Address), until(e), cmp.Or(e.Identity, "-"), by, e.Name, e.Reason})
		}
	}
	if kind != bans.Ban {
		for i := range rows {
			rows[i] = rows[i][1:]
		}
	}
	return result{data: object{string(kind) + "s": listed}, rows: rows}
}

// addFor mutes someone, or reserves a slot for them.
func (c *call) addFor(kind bans.Kind, whom admincmd.Whom, terms admincmd.Terms) (result, error) {
	t, err := c.aimAtAnyone(whom, terms.Reason)
	if err != nil {
		return result{}, err
	}
	return c.add(bans.Entry{Kind: kind, Identity: t.Identity, Name: bans.ShortenName(t.Name)}, terms)
}

func (c *call) ban(a *admincmd.Ban) (result, error) {
	t, err := c.aim(search{given: a.Player, by: a.By, following: a.Reason, known: c.everyone(), orAbsent: true, orAddress: true})
	if err != nil {
		return result{}, err
	}
	var ban bans.Entry
	switch {
	case t.addresses.IsValid():
		ban = bans.Entry{Kind: bans.Ban, Address: t.addresses}
		err = c.needs(addressesRole, "a ban by address")
		if err == nil && !a.Force {
			err = bans.CheckWidth(t.addresses)
		}
	case t.Bot:
		err = fmt.Errorf("%q is one of the server's own bots, and has no address to ban", t.Name)
	case a.IdentityOnly:
		ban = bans.BanOf(t.Identity, t.Name, netip.Addr{})
	default:
		ban = bans.BanOf(t.Identity, t.Name, c.addressOf(t.Identity))
		ban.Address = cmp.Or(ban.Address, c.bannedAddressOf(t.Identity))
	}
	if err = cmp.Or(err, c.spareHigherAdmins(ban.Address)); err != nil {
		return result{}, err
	}
	return c.add(ban, a.Terms)
}

// addressOf returns where a player is, or was a short while ago. It is zero if that is not known.
func (c *call) addressOf(identity string) netip.Addr {
	for _, p := range c.Match.Players() {
		if p.Identity == identity {
			return p.Address.Addr()
		}
	}
	for _, w := range c.Match.Queue() {
		if w.Identity == identity {
			return w.Address.Addr()
		}
	}
	for _, v := range c.Recent.Search(identity, bans.MaxVisitors) {
		if v.Identity == identity && time.Since(v.LastSeen) < addressKeptFor {
			return v.Address
		}
	}
	return netip.Addr{}
}

// bannedAddressOf returns the address in an identity's ban, if any, so that a change of its terms does not lift that.
func (c *call) bannedAddressOf(identity string) netip.Prefix {
	for _, e := range c.entriesOf(bans.Ban, identity, netip.Prefix{}) {
		if e.Identity == identity && e.Address.IsValid() {
			return e.Address
		}
	}
	return netip.Prefix{}
}

func (c *call) spareHigherAdmins(addresses netip.Prefix) error {
	for _, other := range c.Admins.All() {
		if other.Role > c.admin.Role && other.Identity != "" && addresses.Contains(c.addressOf(other.Identity).WithZone("")) {
			return failure(http.StatusForbidden, "that would also ban an admin whose role is above yours; --identity-only bans one player")
		}
	}
	return nil
}

// entriesOf returns those of a kind for an identity or, with none, for exactly an address.
func (c *call) entriesOf(kind bans.Kind, identity string, addresses netip.Prefix) []bans.Entry {
	return slices.DeleteFunc(slices.Clone(c.Bans.All(kind, time.Now())), func(e bans.Entry) bool {
		return identity != "" && e.Identity != identity || identity == "" && e.Address != addresses
	})
}

// mayUndo refuses to lift or replace what a higher admin has given. Someone who is no admin here counts as having the
// role admin: one of another server of the fleet, or the host with an editor.
func (c *call) mayUndo(entries []bans.Entry) error {
	for _, e := range entries {
		isOfAnotherHost := e.Source != "" && e.By == "" // no command changes those
		switch role := c.roleOf(e.By); {
		case role > c.admin.Role:
			return failure(http.StatusForbidden, "that %s is by %s, whose role is above yours", e.Kind, e.By)
		case role == 0 && e.By != bans.ByServer && !isOfAnotherHost && c.admin.Role < admincmd.Admin:
			return failure(http.StatusForbidden, "that %s is not by one of this server's admins, so changing it needs the role admin", e.Kind)
		}
	}
	return nil
}

func (c *call) add(e bans.Entry, terms admincmd.Terms) (r result, err error) {
	now := time.Now()
	e.By = c.admin.Name
	e.Since = now.UTC().Truncate(time.Second)
	e.Reason, err = c.takeReason(terms.Reason)
	if err = cmp.Or(err, c.mayUndo(c.entriesOf(e.Kind, e.Identity, e.Address))); err != nil {
		return result{}, err
	}
	if terms.For != "" {
		length, err := bans.ParseLength(string(terms.For))
		if err != nil {
			return result{}, err
		}
		e.Until = e.Since.Add(length)
	}
	add := c.Bans.Add
	if terms.Here {
		add = c.Bans.AddHere
	}
	if err := add(e, now); err != nil {
		return result{}, err
	}
	c.event.Details["until"] = until(e)
	if e.Kind != bans.VIP {
		c.reportSanction(string(e.Kind))
	}
	e = c.shownEntry(e)
	row := []any{added[e.Kind], e.Identity, until(e), e.Name}
	if e.Address.IsValid() {
		row = []any{added[e.Kind], e.Address, until(e), e.Identity}
	}
	data := object{string(e.Kind): e}
	r = result{data: data, rows: [][]any{row}}
	if kicked := c.shown(c.Match.EnforceLists()...); e.Kind == bans.Ban {
		data["kicked"] = kicked
		for _, p := range kicked {
			r.rows = append(r.rows, []any{"kicked", p.ID, p.Name})
		}
	}
	return c.save(string(e.Kind), r)
}

// listed returns, as targets, those who have an entry of a kind. Any who are here can also be given by their id.
func (c *call) listed(kind bans.Kind) (known []target) {
	now := time.Now()
	for _, t := range c.present() {
		if _, ok := c.Bans.Find(kind, t.Identity, now); ok {
			known = append(known, t)
		}
	}
	for _, e := range c.Bans.All(kind, now) {
		t := target{Player: Player{Name: e.Name, Identity: e.Identity}}
		if e.Identity == "" {
			t.addresses = e.Address
		}
		known = append(known, t)
	}
	return known
}

func (c *call) lift(kind bans.Kind, given admincmd.Target, by admincmd.By) (result, error) {
	errNone := failure(http.StatusNotFound, "there is no %s for exactly %.200q: see %[1]ss", kind, given.Text)
	t, err := search{given: given, by: by, known: c.listed(kind), orAddress: kind == bans.Ban}.find()
	if statusOf(err) == http.StatusNotFound {
		err = errNone
	}
	if err != nil {
		return result{}, err
	}
	c.aimAt(t)
	if t.addresses.IsValid() {
		err = c.needs(addressesRole, "lifting a ban by address")
	}
	if err = cmp.Or(err, c.mayUndo(c.entriesOf(kind, t.Identity, t.addresses))); err != nil {
		return result{}, err
	}
	if t.addresses.IsValid() {
		err = c.Bans.LiftAddress(t.addresses, time.Now())
	} else {
		err = c.Bans.Lift(kind, t.Identity, c.admin.Name, time.Now())
	}
	if errors.Is(err, bans.ErrNotListed) {
		err = errNone
	}
	if err != nil {
		return result{}, err
	}
	if kind != bans.VIP {
		c.reportSanction("un" + string(kind))
	}
	c.Match.EnforceLists()
	return c.save("un"+string(kind), result{data: object{}})
}

// save writes the lists after a change. The change stays in force even if that fails.
func (c *call) save(what string, r result) (result, error) {
	if err := c.Bans.Save(time.Now()); err != nil {
		c.Log.Error("the ban list is not saved", "error", err)
		return r, statusError{http.StatusInternalServerError, c.withoutPaths("the "+what+" is in force, but not saved yet; the server keeps trying", err)}
	}
	if !c.Bans.HasFile() {
		r.warning = "the server has no state folder, so its bans end with it"
	}
	return r, nil
}
