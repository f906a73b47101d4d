package admin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/salient-net/salient/core/common/admincmd"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/server/internal/ops/bans"
	"github.com/salient-net/salient/server/internal/ops/stream"
)

// This file has the commands that only read.

const (
	defaultRecent = 100
	// namesInChatLine is how many commands help lists in one line of chat.
	namesInChatLine = 12
)

func (c *call) help(name string) (result, error) {
	var listed []*admincmd.Command
	for _, command := range admincmd.Commands() {
		if command.Name == name || name == "" && c.mayRun(command) == nil {
			listed = append(listed, command)
		}
	}
	r := result{data: object{"admin": c.admin.Name, "role": c.admin.Role, "commands": listed}}
	switch {
	case len(listed) == 0:
		return result{}, failure(http.StatusNotFound, "there is no command %.32q", name)
	case name != "":
		r.rows = [][]any{{listed[0].Usage()}, {fmt.Sprintf("%s It needs the role %v.", listed[0].Help, listed[0].Role)}}
		for _, a := range listed[0].Arguments {
			if a.Usage() != "" {
				r.rows = append(r.rows, []any{"  " + a.Usage(), a.Help})
			}
		}
	case c.caller.via == viaChat:
		for i, command := range listed {
			if i%namesInChatLine == 0 {
				r.rows = append(r.rows, nil)
			}
			r.rows[len(r.rows)-1] = append(r.rows[len(r.rows)-1], "/"+command.Name)
		}
	default:
		for _, command := range listed {
			r.rows = append(r.rows, []any{command.Name, command.Help})
		}
	}
	return r, nil
}

func (c *call) status() result {
	s := c.Match.Status()
	players := fmt.Sprintf("%d of %d, with %d of the server's bots", s.Players, s.Slots, s.Bots)
	if s.Loading > 0 {
		players += fmt.Sprintf(", and %d loading", s.Loading)
	}
	if s.Queued > 0 {
		players += fmt.Sprintf(", and %d in the queue", s.Queued)
	}
	return result{data: s, rows: [][]any{
		{"name", s.Name}, {"map", s.Map}, {"mode", s.Mode}, {"phase", s.Phase}, {"players", players}, {"draining", s.Draining},
		{"address", s.Address}, {"key", s.Key}, {"up for", time.Duration(s.UptimeSeconds) * time.Second}, {"next map", s.NextMap},
	}}
}

func matches(filter admincmd.Filter, name, identity string) bool {
	text := string(filter.Search)
	return identity == text || strings.Contains(strings.ToLower(name), strings.ToLower(text))
}

// shown returns players as the caller may see them.
func (c *call) shown(players ...Player) []Player {
	players = orEmpty(players)
	for i := range players {
		if !c.sees(addressesRole) {
			players[i].Address = netip.AddrPort{}
		}
		if !c.sees(positionsRole) {
			players[i].Feet = nil
		}
	}
	return players
}

// orDash is the cell for an address that may be missing.
func orDash(address interface{ IsValid() bool }) any {
	if !address.IsValid() {
		return "-"
	}
	return address
}

func place(at [3]float64) string { return fmt.Sprintf("%.1f %.1f %.1f", at[0], at[1], at[2]) }

func (c *call) players(filter admincmd.Filter) result {
	listed := []Player{}
	rows := [][]any{{"id", "team", "score", "address", "round trip", "loss", "feet", "name"}}
	for _, p := range c.shown(c.Match.Players()...) {
		if !matches(filter, p.Name, p.Identity) {
			continue
		}
		name, feet := p.Name, "-"
		if p.Bot {
			name += " (bot)"
		}
		if p.Loading {
			name += " (loading)"
		}
		if p.Feet != nil {
			feet = place(*p.Feet)
		}
		listed = append(listed, p)
		rows = append(rows, []any{
			p.ID, cmp.Or(p.Team, "-"), p.Score, orDash(p.Address), fmt.Sprintf("%.0f ms", p.RoundTripMs), fmt.Sprintf("%.1f%%", 100*p.Loss), feet, name,
		})
	}
	return result{data: object{"players": listed}, rows: rows}
}

func (c *call) queue() result {
	listed := []Waiting{}
	rows := [][]any{{"place", "waited", "vip", "identity", "address", "name"}}
	for _, w := range c.Match.Queue() {
		if !c.sees(addressesRole) {
			w.Address = netip.AddrPort{}
		}
		listed = append(listed, w)
		rows = append(rows, []any{w.Place, time.Duration(w.WaitedS) * time.Second, w.VIP, w.Identity, orDash(w.Address), w.Name})
	}
	return result{data: object{"queue": listed}, rows: rows}
}

func (c *call) maps() result {
	m := c.Match.Maps()
	var rows [][]any
	for _, entry := range m.Rotation {
		state := ""
		if entry.Playing {
			state = "playing"
		}
		rows = append(rows, []any{"rotation", entry.Name, entry.Mode, state})
	}
	rows = append(rows, []any{"next", m.Next}, []any{"all", strings.Join(m.Names, ", ")})
	return result{data: m, rows: rows}
}

func (c *call) recent(a *admincmd.Recent) (result, error) {
	text := strings.TrimSpace(string(a.Search))
	if a.Limit < 0 || a.Limit > bans.MaxVisitors {
		return result{}, fmt.Errorf("the limit is %d, and must be from 1 to %d", a.Limit, bans.MaxVisitors)
	}
	// Otherwise a search would tell whose an address is.
	if _, err := bans.ParseAddress(text); err == nil && !c.sees(addressesRole) {
		return result{}, failure(http.StatusForbidden, "a search by address needs the role %v, and is not for chat", addressesRole)
	}
	listed := orEmpty(c.Recent.Search(text, cmp.Or(a.Limit, defaultRecent)))
	rows := [][]any{{"identity", "last seen", "address", "names"}}
	for i := range listed {
		v := &listed[i]
		if !c.sees(addressesRole) {
			v.Address = netip.Addr{}
		}
		rows = append(rows, []any{v.Identity, v.LastSeen.UTC().Format(time.RFC3339), orDash(v.Address), strings.Trim(fmt.Sprintf("%q", v.Names), "[]")})
	}
	return result{data: object{"players": listed}, rows: rows}, nil
}

func (c *call) positions() result {
	all := c.Match.Positions()
	all.Players = orEmpty(all.Players)
	all.Sectors = orEmpty(all.Sectors)
	rows := [][]any{{"map", all.Map, "from " + place(all.Bounds.Min), "to " + place(all.Bounds.Max)}}
	for _, s := range all.Sectors {
		rows = append(rows, []any{"sector", cmp.Or(s.Owner, "-"), place(s.At), s.Name})
	}
	rows = append(rows, nil, []any{"id", "team", "alive", "feet", "heading", "name"})
	for _, p := range all.Players {
		rows = append(rows, []any{p.ID, p.Team, p.Alive, place(p.Feet), fmt.Sprintf("%.0f", p.HeadingDeg), p.Name})
	}
	return result{data: all, rows: rows}
}

func (c *call) events(ctx context.Context, kinds []string, cursor admincmd.Cursor) (result, error) {
	query, err := streamQuery(kinds, cursor)
	if err != nil {
		return result{}, err
	}
	page, err := c.Stream.Read(ctx, query)
	if err != nil {
		return result{}, c.withoutPaths("the evidence cannot be read", err)
	}
	// The admin may have been removed or demoted during the wait.
	admin, ok := c.caller.current()
	if !ok {
		return result{}, errRevoked
	}
	c.admin = admin
	if err := c.needs(admincmd.Find("events").Role, "the evidence"); err != nil {
		return result{}, err
	}
	var r result
	page.Records = orEmpty(page.Records)
	for i, record := range page.Records {
		if !c.sees(addressesRole) {
			page.Records[i] = record.WithoutAddresses()
		}
		r.rows = append(r.rows, []any{record.Cursor, page.Records[i]})
	}
	if page.Missed {
		r.warning = "some events after that cursor are no longer kept, or it is from another stream"
	}
	r.data = page
	return r, nil
}

func streamQuery(kinds []string, cursor admincmd.Cursor) (q stream.Query, err error) {
	q = stream.Query{Last: cursor.After == nil, Limit: cursor.Limit}
	if cursor.Identity != "" { // a name or a typo would find nothing, which reads as a clean record
		q.Identity, err = credential.ParseIdentity(cursor.Identity)
		if err != nil {
			return q, fmt.Errorf("%w: see recent", err)
		}
	}
	if cursor.After != nil {
		q.After = *cursor.After
	}
	if q.Limit < 0 || q.Limit > stream.MaxLimit {
		return q, fmt.Errorf("the limit is %d, and must be from 1 to %d", q.Limit, stream.MaxLimit)
	}
	q.Wait, err = time.ParseDuration(cmp.Or(string(cursor.Wait), "0s"))
	if err != nil || q.Wait < 0 || q.Wait > stream.MaxWait {
		return q, errors.New("wait must be a time from 0s to " + stream.MaxWait.String())
	}
	q.Kinds, err = stream.ParseKinds(kinds)
	return q, err
}

func (c *call) votes() result {
	votes := orEmpty(c.Match.Votes())
	rows := [][]any{{"vote", "left", "needed", "ballots", "against", "reason"}}
	for _, vote := range votes {
		ballots := make([]string, len(vote.Options))
		for i, option := range vote.Options {
			ballots[i] = fmt.Sprintf("%s: %d", option, vote.Counts[i])
		}
		rows = append(rows, []any{vote.Kind, time.Duration(vote.LeftS) * time.Second, vote.Needed, strings.Join(ballots, ", "), vote.TargetName, vote.Reason})
	}
	return result{data: object{"votes": votes}, rows: rows}
}
