package server

import (
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/salient-net/salient/core/geom"
	builtin "github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/ops/admin"
)

// An adminAdapter adapts a Server to admin.Match.
type adminAdapter struct{ *Server }

func (a adminAdapter) Status() admin.Status {
	status := a.Server.Status()
	return admin.Status{
		Name: status.Name, Map: status.Map, NextMap: a.nextMapName(), Mode: status.Mode, Phase: string(status.Phase), LeftS: status.LeftS,
		Teams: status.Teams.Count(), Scores: status.TeamScores(),
		Players: status.Occupied(), Loading: status.Loading, Queued: status.Queued, Bots: status.Bots, Slots: status.Slots, Draining: status.Draining,
		Address: a.addr.String(), Key: a.key, UptimeSeconds: int64(a.now() / time.Second),
	}
}

// nextMapName is never a path, though an owner may have chosen the next map by one.
func (a adminAdapter) nextMapName() string { return filepath.Base(a.NextMap().Name) }

func adminPlayer(p Presence) admin.Player {
	return admin.Player{
		ID: p.ID, Name: p.Name, Identity: p.LastingID, Account: p.Account, Team: evidence.TeamName(p.Team),
		Score: p.Score, Kills: p.Kills, Deaths: p.Deaths, Bot: p.Bot, Muted: p.Muted,
		Address: p.Addr, RoundTripMs: p.RoundTrip.Seconds() * 1000, Loss: p.Loss, Feet: new([3]float64),
	}
}

func (a adminAdapter) Players() (players []admin.Player) {
	a.mu.Lock()
	defer a.mu.Unlock()
	frame := a.session.History().Newest()
	playing := a.session.Players()
	for i, p := range slices.Concat(playing, a.session.Loading()) {
		player := adminPlayer(p)
		player.Loading = i >= len(playing)
		if body := frame.Player(p.ID); body != nil {
			*player.Feet = a.inLevel(body.Feet)
		}
		players = append(players, player)
	}
	return players
}

func (a adminAdapter) Queue() (queue []admin.Waiting) {
	for _, w := range a.Server.Queue() {
		queue = append(queue, admin.Waiting{
			Place: w.Place, Name: w.Name, Identity: w.LastingID, Address: w.Addr, VIP: w.Reserved, WaitedS: int(w.Waited / time.Second),
		})
	}
	return queue
}

func (a adminAdapter) Positions() admin.Positions {
	a.mu.Lock()
	defer a.mu.Unlock()
	l, frame := a.rotation.current.World().Level(), a.session.History().Newest()
	all := admin.Positions{Map: l.Name(), Bounds: admin.Bounds{Min: a.inLevel(l.Bounds().Min), Max: a.inLevel(l.Bounds().Max)}}
	for _, p := range a.session.Roster() {
		if body := frame.Player(p.ID); body != nil {
			all.Players = append(all.Players, admin.Position{
				ID: p.ID, Name: p.Name, Team: evidence.TeamName(p.Team), Alive: body.Alive(), Feet: a.inLevel(body.Feet),
				HeadingDeg: headingDeg(body.Yaw), InVehicle: body.Vehicle != 0,
			})
		}
	}
	holds := a.session.State().Holds
	for i, s := range a.session.Sectors() {
		sector := admin.Sector{Name: s.Name, At: a.inLevel(geom.V(float32(s.At[0]), float32(s.At[1]), float32(s.At[2]))), RadiusM: s.RadiusM}
		if i < len(holds) {
			sector.Owner = evidence.TeamName(holds[i].Owner)
			sector.Taker = evidence.TeamName(holds[i].Taker)
			sector.Percent = holds[i].Percent
		}
		all.Sectors = append(all.Sectors, sector)
	}
	return all
}

// headingDeg turns a yaw, which grows to the left, into whole degrees clockwise.
func headingDeg(yaw geom.Angle) float64 { return math.Mod(math.Round(float64(-yaw)*360/(1<<16)), 360) }

// origin returns where the map's zero is in the level's own coordinates, which admins see. The caller holds the lock.
func (a adminAdapter) origin() geom.Vec3d { return a.rotation.current.World().Level().Origin() }

// inLevel returns a place of the map in the level's own coordinates. The caller holds the lock.
func (a adminAdapter) inLevel(place geom.Vec3) [3]float64 {
	at := place.Wide().Add(a.origin())
	return [3]float64{toMillimetres(at.X), toMillimetres(at.Y), toMillimetres(at.Z)}
}

func toMillimetres(metres float64) float64 { return math.Round(metres*1000) / 1000 }

func (a adminAdapter) Maps() admin.Maps {
	all := admin.Maps{Next: a.nextMapName(), Names: slices.AppendSeq(slices.Clone(builtin.Names()), maps.Keys(a.rotation.folderMaps()))}
	for _, e := range a.Rotation() {
		all.Rotation = append(all.Rotation, admin.RotationEntry{Name: e.Name, Mode: e.Mode, Playing: e.Playing, Next: e.Next})
		all.Names = append(all.Names, e.Name)
	}
	slices.Sort(all.Names)
	all.Names = slices.Compact(all.Names)
	return all
}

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

func (a adminAdapter) EnforceLists() (kicked []admin.Player) {
	for _, p := range a.enforceLists() {
		kicked = append(kicked, adminPlayer(p))
	}
	return kicked
}

func (a adminAdapter) Stop() { go a.process.stopOnCommand() }
