package referee

import (
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/journal"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// Kills counts the enemies that each team has killed: team 1 first, and sim.Solo last.
type Kills = [sim.Solo]uint64

// Kills returns the counts over all matches.
func (r *Referee) Kills() Kills { return r.kills }

// Observe takes the events of the tick that has just run. It counts the kills, and notes who has attacked whom.
// If the game or the mode has failed in that tick, it ends the match.
func (r *Referee) Observe(events []sim.Event) {
	for i := range events {
		e := &events[i]
		if e.Kind != sim.Hit && e.Kind != sim.Killed {
			continue
		}
		attacker, victim := r.roster.Player(e.Actor), r.roster.Player(e.Target)
		if e.Kind == sim.Killed {
			r.countKill(e, attacker, victim)
		}
		switch {
		case victim == nil:
		case e.Kind == sim.Killed:
			r.players.Of(victim).lastAttack = attack{}
		case attacker != nil && attacker != victim && !attacker.Team.Allied(victim.Team):
			r.players.Of(victim).lastAttack = attack{e.Actor, r.history.Newest().Tick}
		}
	}
	r.finishTick()
}

// countKill does what every client does with the same event, so the scores need not be sent. killer and
// victim are nil if they have left.
func (r *Referee) countKill(e *sim.Event, killer, victim *roster.Client) {
	frame := r.history.Newest()
	if body := frame.Player(e.Actor); body != nil && e.Actor != e.Target && !body.Team.Allied(frame.Player(e.Target).Team) {
		r.kills[body.Team-sim.TeamA]++
	}
	if r.clock.phase == match.Results { // nothing counts now, but a client may not know that yet
		r.news.addScores(killer, victim)
		return
	}
	killerScore, killerTeam := scoreAndTeam(killer)
	victimScore, victimTeam := scoreAndTeam(victim)
	scoring.CountKill(r.scoring, killerScore, victimScore, killerTeam.Allied(victimTeam))
}

func scoreAndTeam(c *roster.Client) (*scoring.Score, sim.Team) {
	if c == nil {
		return nil, sim.NoTeam
	}
	return &c.Score, c.Team
}

// award adds the mode's points to a player's score.
func (r *Referee) award(c *roster.Client, points int) {
	const most = 1 << 30
	total := min(max(c.Score.Points+min(max(points, -most), most), -most), most)
	r.config.Journal.Add(journal.Entry{Kind: journal.Score, Player: c.ID, Amount: total - c.Score.Points})
	c.Score.Points = total
	r.news.addScores(c)
}

// addScores lists players whose scores must be sent. It skips nil entries.
func (n *News) addScores(whose ...*roster.Client) {
	for _, c := range whose {
		if c != nil {
			n.Scores = append(n.Scores, c)
		}
	}
}
