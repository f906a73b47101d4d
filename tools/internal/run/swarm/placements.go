package swarm

import (
	"math"
	"slices"

	"github.com/salient-net/salient/core/sim"
)

// Placements sum up what the bots got from a lobby. docs/guides/load-testing.md describes each figure.
type Placements struct {
	Placed int `json:"placed"`
	// Refusals counts, by reason, those whom the lobby did not place or whom their server did not let in.
	Refusals map[string]int `json:"refusals"`

	WaitMedianS float64 `json:"wait_s_median"`
	WaitP99S    float64 `json:"wait_s_p99"`
	WaitMaxS    float64 `json:"wait_s_max"`

	Parties      int `json:"parties"`
	SplitParties int `json:"split_parties"`

	Servers []ServerSummary `json:"servers"`
	Players []Player        `json:"players"`
}

// A ServerSummary describes a server that bots were sent to.
type ServerSummary struct {
	ID      string `json:"id"`
	Address string `json:"address"`
	// Teams counts the bots that got in, by their last team, and has at least two entries. Solo counts those in a
	// free-for-all.
	Teams []int `json:"teams"`
	Solo  int   `json:"solo,omitempty"`
	// Most is the most that were in the match at once, bots of this run or not.
	Most int `json:"most_players"`
}

func (s *ServerSummary) count(team sim.Team) {
	if team == sim.Solo {
		s.Solo++
		return
	}
	s.Teams = addForTeam(s.Teams, team, 1)
}

// A Player is a bot that got into a match, with its last known score.
type Player struct {
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	Party    int      `json:"party,omitempty"`
	ServerID string   `json:"server_id"`
	Team     sim.Team `json:"team"`
	Kills    int      `json:"kills"`
	Deaths   int      `json:"deaths"`
	Score    int      `json:"score"`
	// The rest are the match's. WinnerName is set if a player has won, and Scores has an entry for each team.
	Winner     sim.Team `json:"winner"`
	WinnerName string   `json:"winner_name,omitempty"`
	Scores     []int    `json:"scores"`
}

func (s *swarm) placements() *Placements {
	p := &Placements{Refusals: map[string]int{}, Servers: []ServerSummary{}, Players: []Player{}}
	for _, refused := range s.joinQueue.refused {
		p.Refusals[refused.refusal.Error()]++
	}
	for _, at := range s.joinQueue.servers {
		p.Servers = append(p.Servers, ServerSummary{ID: at.id, Address: at.address, Teams: make([]int, 2), Most: at.mostPlayers})
	}
	var waits []float64
	for _, waiting := range s.joinQueue.waiting {
		waits = append(waits, waiting.waited.Seconds())
	}
	parties, split := map[int]bool{}, map[int]bool{}
	for _, c := range s.clients {
		waits = append(waits, c.waited.Seconds())
		if c.party != 0 {
			parties[c.party] = true
		}
		if c.split {
			split[c.party] = true
		}
		if ending := c.player.Ending(); ending != nil && !c.joined() {
			p.Refusals[ending.Text]++
		}
		if own := c.standing; own.Team != sim.NoTeam {
			p.Servers[slices.Index(s.joinQueue.servers, c.server)].count(own.Team)
			p.Players = append(p.Players, Player{
				c.account, own.Name, c.party, c.ServerID, own.Team, own.Kills, own.Deaths, own.Score,
				c.outcome.Winner, c.outcome.WinnerName, c.outcome.TeamScores(),
			})
		}
	}
	p.Placed = len(waits)
	p.Parties = len(parties)
	p.SplitParties = len(split)
	if p.Placed > 0 {
		slices.Sort(waits)
		rank := func(share float64) float64 {
			return mean{waits[int(math.Ceil(share*float64(len(waits))))-1], 1}.value()
		}
		p.WaitMedianS = rank(0.5)
		p.WaitP99S = rank(0.99)
		p.WaitMaxS = rank(1)
	}
	return p
}
