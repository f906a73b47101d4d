package dial

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strconv"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/lobby"
)

// A Seat is a player's lobby and their placement from it. A Reconnector uses it to get them a new ticket.
type Seat struct {
	Player    *lobby.Client
	Placement lobby.Placement
	// Search is what the player queues for if the server does not restart. It includes the game's version.
	Search lobby.Search
	// SameServer is for a player who chose the server, and wants no other.
	SameServer bool
}

// replace returns a new placement, or nil if none is needed or none is available yet. A lobby that fails is asked again
// at the next attempt. NetLobby takes the same steps, in lobby/rejoin.gd.
func (s *Seat) replace(ctx context.Context, g *game.Game, failure Failure, overdue bool) *lobby.Placement {
	following := s.following(ctx)
	if following {
		status, err := s.Player.Status(ctx)
		if err == nil && status.Placement != nil && status.Placement.ServerID != s.Placement.ServerID {
			return status.Placement
		}
	}
	version := lobby.VersionOf(g, s.Search.Version.Game)
	listed, err := s.Player.Servers(ctx, url.Values{
		"address": {s.Placement.Address}, "game": {version.Game}, "game_hash": {version.GameHash},
		"protocol": {strconv.Itoa(version.Protocol)}, "simulation": {strconv.Itoa(version.Simulation)},
	})
	if err != nil {
		return nil
	}
	if len(listed.Items) == 0 {
		if !overdue || s.SameServer || following {
			return nil
		}
		return ifPlaced(s.Player.QuickPlay(ctx, lobby.Search{Region: s.Search.Region, Mode: s.Search.Mode, Version: version}))
	}
	// A server that has crashed may be listed for a while beside the one that took its address.
	newer := slices.IndexFunc(listed.Items, func(server lobby.Server) bool { return server.ID != s.Placement.ServerID })
	id, restarted := listed.Items[max(newer, 0)].ID, newer >= 0
	switch {
	case restarted && !following:
		// A leader brings the party, so that it is counted on one team.
		placement, err := s.Player.Join(ctx, id)
		if refused, ok := errors.AsType[*lobby.Error](err); ok && refused.Code == "full" {
			placement, err = s.Player.JoinAlone(ctx, id)
		}
		return ifPlaced(placement, err)
	case restarted && overdue, !restarted && failure == TicketRefused:
		return ifPlaced(s.Player.JoinAlone(ctx, id))
	default:
		return nil
	}
}

// following reports whether the player is in a party and is not its leader.
func (s *Seat) following(ctx context.Context) bool {
	party, err := s.Player.Party(ctx)
	if err != nil || len(party.Members) < 2 {
		return false
	}
	profile, err := s.Player.Profile(ctx)
	return err == nil && party.Members[0].ID != profile.ID
}

func ifPlaced(placement lobby.Placement, err error) *lobby.Placement {
	if err != nil {
		return nil
	}
	return &placement
}
