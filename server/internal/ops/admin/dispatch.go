package admin

import (
	"context"
	"fmt"

	"github.com/salient-net/salient/core/common/admincmd"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

// dispatch does what a row of admincmd.Table asks for.
func (c *call) dispatch(ctx context.Context, args any) (result, error) {
	switch a := args.(type) {
	case *admincmd.Help:
		return c.help(a.Command)
	case *admincmd.Status:
		return c.status(), nil
	case *admincmd.Players:
		return c.players(a.Filter), nil
	case *admincmd.Queue:
		return c.queue(), nil
	case *admincmd.Maps:
		return c.maps(), nil
	case *admincmd.Votes:
		return c.votes(), nil
	case *admincmd.Bans:
		return c.list(bans.Ban, a.Filter), nil
	case *admincmd.Mutes:
		return c.list(bans.Mute, a.Filter), nil
	case *admincmd.VIPs:
		return c.list(bans.VIP, a.Filter), nil
	case *admincmd.Recent:
		return c.recent(a)
	case *admincmd.Positions:
		return c.positions(), nil
	case *admincmd.Events:
		return c.events(ctx, a.Kind, a.Cursor)
	case *admincmd.Flags:
		return c.events(ctx, []string{string(evidence.Aim)}, a.Cursor)
	case *admincmd.Say:
		return c.say(a)
	case *admincmd.Warn:
		return c.warn(a)
	case *admincmd.Team:
		return c.team(a)
	case *admincmd.Kick:
		return c.kick(a)
	case *admincmd.Mute:
		return c.addFor(bans.Mute, a.Whom, a.Terms)
	case *admincmd.Unmute:
		return c.lift(bans.Mute, a.Player, a.By)
	case *admincmd.Ban:
		return c.ban(a)
	case *admincmd.Unban:
		return c.lift(bans.Ban, a.Player, a.By)
	case *admincmd.Pardon:
		return c.pardon(a.Whom)
	case *admincmd.MapVote:
		return done(c.Match.StartMapVote())
	case *admincmd.CancelVotes:
		return done(c.Match.CancelVotes())
	case *admincmd.Teleport:
		return c.teleport(a)
	case *admincmd.VIP:
		return c.addFor(bans.VIP, a.Whom, a.Terms)
	case *admincmd.Unvip:
		return c.lift(bans.VIP, a.Player, a.By)
	case *admincmd.Map:
		return c.loadMap(a.Map, c.Match.ChangeMap)
	case *admincmd.NextMap:
		return c.loadMap(a.Map, c.Match.SetNextMap)
	case *admincmd.Drain:
		c.Match.Drain()
		return done(nil)
	case *admincmd.Admins:
		return c.listAdmins(), nil
	case *admincmd.AddAdmin:
		return c.addAdmin(a)
	case *admincmd.ChangeAdmin:
		return c.changeAdmin(a)
	case *admincmd.RemoveAdmin:
		return c.removeAdmin(a.Name)
	case *admincmd.Reload:
		return c.reload()
	case *admincmd.Stop:
		c.Match.Stop()
		return done(nil)
	}
	panic(fmt.Sprintf("admincmd.Table has a %T, and dispatch has not", args))
}
