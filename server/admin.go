package server

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/ops/admin"
)

// An adminAdapter adapts a Server to admin.Match.
type adminAdapter struct{ *Server }

func (a adminAdapter) Status() admin.Status {
	status := a.Server.Status()
	return admin.Status{
		Name: status.Name, Map: status.Map, Mode: status.Mode, Phase: string(status.Phase), Players: status.Occupied(), Loading: status.Loading,
		Bots: status.Bots, Slots: status.Slots, Draining: status.Draining, Teams: status.Teams.Count(),
		Address: a.addr.String(), Key: a.key, UptimeSeconds: int64(a.now() / time.Second),
	}
}

func (a adminAdapter) Players() (players []admin.Player) {
	a.mu.Lock()
	defer a.mu.Unlock()
	frame := a.session.History().Newest()
	playing := a.session.Players()
	for i, p := range slices.Concat(playing, a.session.Loading()) {
		player := admin.Player{
			ID: p.ID, Name: p.Name, Account: p.Account, Team: admin.TeamName(p.Team), Score: p.Score, Bot: p.Bot,
			Address: p.Addr, RoundTripMs: p.RoundTrip.Seconds() * 1000, Loss: p.Loss, Loading: i >= len(playing),
		}
		if body := frame.Player(p.ID); body != nil {
			feet := body.Feet.Wide().Add(a.origin())
			player.Feet = [3]float64{toMillimetres(feet.X), toMillimetres(feet.Y), toMillimetres(feet.Z)}
		}
		players = append(players, player)
	}
	return players
}

// origin returns where the map's zero is in the level's own coordinates, which admins see. The caller holds the lock.
func (a adminAdapter) origin() geom.Vec3d { return a.rotation.current.World().Level().Origin() }

func toMillimetres(metres float64) float64 { return math.Round(metres*1000) / 1000 }

func (a adminAdapter) Teleport(id sim.ID, feet geom.Vec3d) error {
	return a.whileOpen(func() error {
		origin := a.origin()
		err := a.session.Teleport(id, feet.Sub(origin).Narrow())
		if err != nil && origin != (geom.Vec3d{}) {
			return fmt.Errorf("%w (the map's own zero is at %.0f, %.0f, %.0f)", err, origin.X, origin.Y, origin.Z)
		}
		return err
	})
}

func (a adminAdapter) Say(player sim.ID, team sim.Team, text string) error {
	to := Everyone()
	if player != 0 {
		to = Player(player)
	} else if team != sim.NoTeam {
		to = Team(team)
	}
	return a.Server.Say(to, text)
}
