package api

import (
	"fmt"
	"math"

	"github.com/salient-net/salient/core/common/names"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/core/transport/secure"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

const (
	// maxTitleBytes is for the names of servers and maps.
	maxTitleBytes = 256
	// maxCount limits each number in a result, so that no sum can overflow.
	maxCount = math.MaxInt32
)

func heartbeat(c *call) (any, error) {
	var b store.Beat
	in := c.fleetBody(&b.Heartbeat)
	in.id("instance", b.Instance)
	in.between("sequence", b.Sequence, 1, 1<<53)
	in.require(b.State == lobbyclient.Standby || b.State == lobbyclient.Open || b.State == lobbyclient.Draining, "state", "must be standby, open or draining")
	in.text("name", b.Name, maxTitleBytes)
	b.Address, b.Detected = c.publicAddress(in, "address", b.Address)
	if b.OtherAddress != "" {
		var detected bool
		b.OtherAddress, detected = c.publicAddress(in, "other_address", b.OtherAddress)
		in.require(!detected && !b.Detected, "other_address", "needs a host, and so does address")
	}
	_, err := secure.ParsePublicKey(b.Key)
	in.accept("key", err)
	in.kind(lobby.Search{Region: b.Region, Mode: b.Mode, Version: b.Version})
	in.text("game_name", b.GameName, decl.MaxNameBytes)
	in.text("map", b.Map, maxTitleBytes)
	in.between("capacity", int64(b.Capacity), 1, sim.MaxPlayers)
	b.Teams = in.byTeam("teams", b.Teams, 0, math.MaxUint16)
	in.between("joining", int64(b.Joining), 0, math.MaxUint16)
	in.between("vip_seats", int64(b.VIPSeats), 0, sim.MaxPlayers)
	in.between("queued", int64(b.Queued), 0, math.MaxUint16)
	in.between("queue_length", int64(b.QueueLength), 0, math.MaxUint16)
	in.require(len(b.Redeemed) <= lobbyclient.MaxRedeemed, "redeemed", "has %d ids; the limit is %d", len(b.Redeemed), lobbyclient.MaxRedeemed)
	for i, id := range b.Redeemed[:min(len(b.Redeemed), lobbyclient.MaxRedeemed)] {
		in.id(fmt.Sprintf("redeemed[%d]", i), id)
	}
	in.require(len(b.Barred) <= lobbyclient.MaxBarred, "barred", "has %d ids; the limit is %d", len(b.Barred), lobbyclient.MaxBarred)
	for i, id := range b.Barred[:min(len(b.Barred), lobbyclient.MaxBarred)] {
		in.id(fmt.Sprintf("barred[%d]", i), id)
	}
	in.between("clock_ms", b.ClockMs, 0, 1<<53)
	if in.err != nil {
		return nil, in.err
	}
	return c.store.Heartbeat(c.ctx, c.bearer, b)
}

func farewell(c *call) (any, error) {
	var f lobbyclient.Farewell
	in := c.fleetBody(&f)
	in.id("instance", f.Instance)
	if in.err != nil {
		return nil, in.err
	}
	return emptyResponse, c.store.Deregister(c.ctx, lobbyclient.ServerID(c.bearer, f.Instance))
}

func report(c *call) (any, error) {
	var m lobby.Match
	in := c.fleetBody(&m)
	in.id("id", m.ID)
	in.text("server_name", m.ServerName, maxTitleBytes)
	in.text("region", m.Region, maxLabelBytes)
	in.text("mode", m.Mode, maxLabelBytes)
	in.text("map", m.Map, maxTitleBytes)
	in.require(m.EndedAt.Unix() >= 0 && m.EndedAt.Year() < 9999, "ended_at", "is missing, or not from the years 1970 to 9998")
	in.between("duration_s", int64(m.DurationS), 0, maxCount)
	in.text("game_name", m.GameName, decl.MaxNameBytes)
	in.gameHash("game_hash", m.GameHash)
	m.Scores = in.byTeam("scores", m.Scores, -maxCount, maxCount)
	in.between("winner", int64(m.Winner), 0, int64(len(m.Scores)))
	in.require(!m.Unfinished || m.Winner == sim.NoTeam, "winner", "must be 0 for an unfinished match")
	in.text("winner_name", m.WinnerName, names.MaxBytes)
	in.require(!m.Unfinished || m.WinnerName == "", "winner_name", "must be left out for an unfinished match")
	in.require(len(m.Lines) <= lobbyclient.MaxLines, "lines", "has %d entries; the limit is %d", len(m.Lines), lobbyclient.MaxLines)
	for i, l := range m.Lines[:min(len(m.Lines), lobbyclient.MaxLines)] {
		if !lobbyclient.IsID(l.PlayerID) { // no account can have this id; the match is kept all the same
			m.Lines[i].PlayerID = ""
		}
		line := fmt.Sprintf("lines[%d].", i)
		in.text(line+"name", l.Name, names.MaxBytes)
		in.between(line+"team", int64(l.Team), 0, int64(sim.Solo))
		in.require(!l.Winner || m.WinnerName != "", line+"winner", "is set, and the match has no winner_name")
		in.between(line+"kills", l.Kills, 0, maxCount)
		in.between(line+"deaths", l.Deaths, 0, maxCount)
		in.between(line+"score", l.Score, -maxCount, maxCount)
		in.between(line+"played_s", l.PlayedS, 0, maxCount)
	}
	if in.err != nil {
		return nil, in.err
	}
	return c.store.Report(c.ctx, c.caller, m)
}
