package mode

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

const (
	// maxSectors is as many as one message holds, with names cut to sectorNameBytes of JSON.
	maxSectors      = 9
	sectorNameBytes = 56
	// With a lead of more than one player in a sector, each further one speeds the capture up by this share, up to
	// twice as fast.
	reinforcement = 0.25
	// capturePoints go to everyone of the team who counts in a sector when it falls.
	capturePoints = 5
)

// warfare has the teams take a line of sectors in order. Each starts with its own half, and wins with
// them all, or with more when the clock runs out.
type warfare struct {
	settings WarfareSettings
	sectors  []sector
	squads   squads
	aid      library.Aid
	// fronts has, for each team, the sectors that its bots were last sent to.
	fronts [2]front
}

// A sector's Name is the one that players see: in chat, among the spawns on offer, and in the list of sectors.
type sector struct {
	level.Sector
	pose     geom.Pose
	progress float32
}

func newWarfare(world *sim.World, settings Settings) (Mode, error) {
	if settings.Teams != 0 && settings.Teams != 2 {
		return nil, fmt.Errorf("warfare is played with 2 teams, and the match has %d", settings.Teams)
	}
	own, ok := settings.Own.(WarfareSettings)
	if !ok {
		own = DefaultWarfareSettings()
	}
	w := &warfare{settings: own, aid: library.AidOf(world.Declaration()), fronts: [2]front{noFront, noFront}}
	for _, s := range world.Level().Fixtures().Sectors {
		w.sectors = append(w.sectors, sector{Sector: s, pose: geom.NewPose(s.Center, geom.YawQuat(s.Yaw))})
	}
	if n := len(w.sectors); n < 1 || n > maxSectors {
		return nil, fmt.Errorf("warfare needs 1 to %d sectors, and the map has %d", maxSectors, n)
	}
	slices.SortStableFunc(w.sectors, func(a, b sector) int { return cmp.Compare(a.Order, b.Order) })
	w.nameSectors()
	return w, nil
}

// nameSectors gives each sector the host's name for it, or else the map's, or else its number. No two get the same, as
// players ask to spawn in one by its name.
func (w *warfare) nameSectors() {
	for i := range w.sectors {
		name := w.sectors[i].Name
		if i < len(w.settings.SectorNames) {
			name = w.settings.SectorNames[i]
		}
		name = cmp.Or(shorten(wire.Printable(name), ""), fmt.Sprint("sector ", i+1))
		unique := name
		for number := 2; slices.ContainsFunc(w.sectors[:i], func(other sector) bool { return other.Name == unique }); number++ {
			unique = shorten(name, fmt.Sprint(" ", number))
		}
		w.sectors[i].Name = unique
	}
}

// countsIn reports whether a player helps to take or to hold a sector. One who is downed cannot fight, and the crew of
// an enclosed seat cannot be shot, so neither does.
func (w *warfare) countsIn(s *sector, p *sim.Player) bool {
	at := s.pose.Local(p.Feet.Raised(0.5))
	isInside := geom.Box{Min: s.Half.Neg(), Max: s.Half}.Nearest(at) == at
	return isInside && p.Alive() && !p.Enclosed && !w.aid.IsDowned(p)
}

func publish(m *Match, name string, value any) {
	data, _ := json.Marshal(value) // numbers and strings cannot fail
	m.Publish(name, data)
}

func (w *warfare) Tick(m *Match) {
	if m.State.Holds == nil {
		w.start(m)
	}
	w.squads.update(m, w.settings.SquadSize)
	if m.Began {
		for _, p := range m.Players {
			m.Respawn(p.ID)
		}
	}
	if m.State.Phase == match.Playing {
		for i := range w.sectors {
			w.contest(m, &w.sectors[i], &m.State.Holds[i])
		}
	}
	w.updateFront(&m.State)
	for _, team := range []sim.Team{sim.TeamA, sim.TeamB} {
		w.updateGoals(m, team)
		if m.State.Phase == match.Playing && m.State.Scores[team-sim.TeamA] == len(w.sectors) {
			m.End(team)
		}
	}
}

func (w *warfare) start(m *Match) {
	var list []match.Sector
	for _, s := range w.sectors {
		list = append(list, match.Sector{
			Name: s.Name, RadiusM: int(min(s.Half.X, s.Half.Z)),
			At: [3]int{int(geom.Round(s.Center.X)), int(geom.Round(s.Center.Y)), int(geom.Round(s.Center.Z))},
		})
		var hold match.Hold
		before := slices.IndexFunc(w.sectors, func(other sector) bool { return other.Order == s.Order })
		after := slices.IndexFunc(w.sectors, func(other sector) bool { return other.Order > s.Order })
		if after >= 0 && 2*after <= len(w.sectors) {
			hold.Owner = sim.TeamA
		} else if 2*before >= len(w.sectors) {
			hold.Owner = sim.TeamB
		}
		m.State.Holds = append(m.State.Holds, hold)
	}
	publish(m, match.SectorsMessage, list)
	w.publishRoleLimits(m)
}

// shorten cuts a name so that, with a suffix, it fits both the list of sectors and a request for a spawn.
func shorten(name, suffix string) string {
	for runes := []rune(name); ; runes = runes[:len(runes)-1] {
		short := strings.TrimSpace(string(runes)) + suffix
		if quoted, _ := json.Marshal(short); len(quoted) <= sectorNameBytes && len(short) <= match.MaxSpawnNameBytes {
			return short
		}
	}
}

// updateFront opens for each team to attack the sectors nearest to its own end that it does not own, and scores those
// that it owns.
func (w *warfare) updateFront(state *match.State) {
	for side, team := range []sim.Team{sim.TeamA, sim.TeamB} {
		front := -1
		state.Scores[side] = 0
		for n := range w.sectors {
			i := n + side*(len(w.sectors)-1-2*n)
			hold, order := &state.Holds[i], int(w.sectors[i].Order)
			if hold.Owner == team {
				state.Scores[side]++
			} else if front < 0 {
				front = order
			}
			hold.Open[side] = hold.Owner != team && order == front
		}
	}
}

// contest advances a capture if the team with more players in the sector may take it, and otherwise winds it back.
func (w *warfare) contest(m *Match, s *sector, hold *match.Hold) {
	if hold.Open == [2]bool{} && hold.Taker == sim.NoTeam {
		return
	}
	var inside [2]int
	for i := range m.Frame.Players {
		if p := &m.Frame.Players[i]; w.countsIn(s, p) {
			inside[p.Team-sim.TeamA]++
		}
	}
	stronger, lead := sim.TeamA, inside[0]-inside[1]
	if lead < 0 {
		stronger, lead = sim.TeamB, -lead
	}
	step := 1 / float32(w.settings.CaptureS*sim.TickRate)
	switch attacking := lead > 0 && hold.Open[stronger-sim.TeamA]; {
	case attacking && (hold.Taker == stronger || hold.Taker == sim.NoTeam):
		hold.Taker = stronger
		s.progress += step * min(1+reinforcement*float32(lead-1), 2)
	case hold.Taker == sim.NoTeam:
	case !hold.Open[hold.Taker-sim.TeamA]: // the attackers have lost the sector behind this one
		s.progress = 0
	case lead > 0 || inside[0] == 0:
		s.progress -= step
	}
	if s.progress >= 1 {
		hold.Owner = hold.Taker
		s.progress = 0
		w.reward(m, s, hold.Owner)
	}
	if s.progress <= 0 {
		hold.Taker = sim.NoTeam
		s.progress = 0
	}
	hold.Percent = int(100 * s.progress)
}

func (w *warfare) reward(m *Match, s *sector, team sim.Team) {
	m.Say(Audience{}, fmt.Sprintf("%s has taken %s", m.State.TeamName(team), s.Name))
	for _, p := range m.Players {
		if p.Team == team && w.countsIn(s, m.Frame.Player(p.ID)) {
			m.Score(p.ID, capturePoints)
		}
	}
}
