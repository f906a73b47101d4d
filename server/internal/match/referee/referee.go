// Package referee owns the rules of a match outside the simulation: it runs the game mode through the phases, and
// decides spawns, teams, goals, scores, the penalty for leaving, and the result. It gives the simulation all its
// commands.
//
// It knows no connection or snapshot. What clients must be told comes out as News, and a mode's messages go to a Post.
package referee

import (
	"log/slog"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/journal"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/mode"
)

// A Post takes what a mode, or the referee itself, says to the players.
type Post interface {
	Send(to roster.Audience, name string, data []byte) error
	SendNote(to roster.Audience, note *wire.Note) error
	Say(to roster.Audience, text string) error
	Publish(name string, data []byte) error
}

// A Config is what stays the same from one match to the next.
type Config struct {
	Roster *roster.Roster
	// History has the frames, which the referee only reads.
	History *sim.History
	Post    Post
	Journal *journal.Journal
	Log     *slog.Logger
	// Finished, if set, is given each match that got past its warm-up, when it ends or is cut short, and
	// must not block. No one is told of the end until saved is closed, or for 2 s.
	Finished func(Result) (saved <-chan struct{})
	// PlayerResults says whether a Result lists its players.
	PlayerResults bool
}

// A Referee runs one match after another.
type Referee struct {
	config  Config
	roster  *roster.Roster
	history *sim.History
	players roster.PerClient[player]
	// requests outlast a player's state, as a client may ask before it enters.
	requests roster.PerClient[requests]
	places   roster.PerClient[keptPlace]

	draining bool
	// kills counts the kills of all matches, by the killer's team.
	kills    Kills
	commands []sim.Command
	// placed has, for each Place among the commands, where the mode learns its outcome, or nil.
	placed []*mode.Placed
	news   News
	// These are reused for each call of the mode.
	offers []match.SpawnOffer
	viewed mode.Player
	// offerNotes has the list of offers that was last sent to a player of each team.
	offerNotes [sim.Solo + 1]offerNotes

	Setup
	progress
}

// progress is the referee's state that starts at zero in each match.
type progress struct {
	clock     clock
	results   results
	published publishedState
	arrivals  arrivals
	goals     sharedGoals
	// shownAge is that of the frame that the mode was last shown.
	shownAge uint32
	// judgeFailure is the mode's panic within a tick. failed is set once any fault has ended the match.
	judgeFailure error
	failed       bool
	// warnAt is the age of the frame from which the next warning may be logged.
	warnAt uint32
}

// A player is the referee's state for someone in the match.
type player struct {
	// enteredAt is the age of the frame at which they came in.
	enteredAt uint32
	spawn     spawnState
	team      teamState
	offers    offerState
	goals     goalState
	// requestsAt is the age of the frame from which their requests are looked at again.
	requestsAt uint32
	// lastAttack is the last time that an enemy hurt them in this life.
	lastAttack attack
}

// News is what the referee has decided that others must act on.
type News struct {
	// Began is set if the warm-up has ended, which voids every score and penalty.
	Began bool
	// Ended is set if the results have begun.
	Ended bool
	// Teams has those who have entered or changed teams.
	Teams []*roster.Client
	// Scores has those whose score clients cannot work out from the kills alone.
	Scores []*roster.Client
	// PlannedSpawns have been chosen, and may come a few ticks later.
	PlannedSpawns []Spawn
	// FirstSpawns and Respawns happen in the coming tick. Respawns are those of dead players.
	FirstSpawns, Respawns []Spawn
}

// A Spawn is where a player starts a life.
type Spawn struct {
	Player *roster.Client
	level.Spawn
}

// New returns a referee. Call Begin before using it.
func New(config Config) *Referee {
	return &Referee{
		config: config, roster: config.Roster, history: config.History,
		players: roster.NewPerClient[player](config.Roster), requests: roster.NewPerClient[requests](config.Roster),
		places: roster.NewPerClient[keptPlace](config.Roster),
	}
}

// Begin starts a match with no one in it. Those who are connected keep only their teams, and not even those if
// the number of teams changes.
func (r *Referee) Begin(setup Setup) {
	r.Setup = setup
	r.progress = progress{}
	r.ClearCommands()
	r.watchWorld()
	r.roster.SetTeams(r.teams)
	for _, c := range r.roster.Connected() {
		c.Standing = roster.Standing{}
	}
	if r.mode != nil {
		r.clock.phase = match.Warmup
		r.updateState()
	}
}

// Drain ends a warm-up that waits for more players than have a seat, as no more will be let in.
func (r *Referee) Drain() { r.draining = true }

// State returns the state of the match, which the caller must not change. With no mode it is zero.
func (r *Referee) State() *match.State { return &r.match.State }

// Voice returns who the mode lets talk to whom, which the caller must not change.
func (r *Referee) Voice() *mode.Voice { return &r.match.Voice }

// TakeNews returns what has been decided since the last call. Its slices are valid until the referee is next called.
func (r *Referee) TakeNews() News {
	n := r.news
	r.news = News{Teams: n.Teams[:0], Scores: n.Scores[:0], PlannedSpawns: n.PlannedSpawns[:0], FirstSpawns: n.FirstSpawns[:0], Respawns: n.Respawns[:0]}
	return n
}

// Enter adds a client that has just been given a slot to the simulation, on the next tick.
func (r *Referee) Enter(c *roster.Client) {
	*r.players.Of(c) = player{enteredAt: r.history.Newest().Age, spawn: spawnState{first: true}}
	r.goals.changed = true
	asked := r.requests.Of(c)
	if asked.team != sim.NoTeam && c.Penalty.FormerID == 0 { // a newcomer starts in the team that they ask for
		if r.grantTeam(c, asked.team) {
			c.Team = asked.team
		}
		asked.team = sim.NoTeam
	}
	r.commands = append(r.commands, sim.Command{Kind: sim.Join, Player: c.ID, Team: c.Team, Entity: c.Penalty.FormerID})
	r.announceTeam(c)
	if c.Score != (scoring.Score{}) {
		r.news.addScores(c)
		r.config.Journal.Add(journal.Entry{Kind: journal.Score, Player: c.ID, Amount: c.Score.Points})
	}
}

// Leave takes a player out of the simulation, on the next tick.
func (r *Referee) Leave(c *roster.Client) {
	r.recordPlayer(c)
	r.commands = append(r.commands, sim.Command{Kind: sim.Leave, Player: c.ID})
	r.config.Journal.Add(journal.Entry{Kind: journal.Left, Player: c.ID})
}

func (r *Referee) announceTeam(c *roster.Client) {
	r.news.Teams = append(r.news.Teams, c)
	r.config.Journal.Add(journal.Entry{Kind: journal.Joined, Player: c.ID, Team: c.Team, Name: c.Name, Data: []byte(c.Cosmetics)})
}

// viewOf returns a player as a mode sees them, valid until the next call.
func (r *Referee) viewOf(c *roster.Client) *mode.Player {
	r.viewed = r.players.Of(c).forMode(c)
	return &r.viewed
}

// warn logs what a mode could not do, but at most once a second. A nil error is ignored.
func (r *Referee) warn(err error) {
	if age := r.history.Newest().Age; err != nil && age >= r.warnAt {
		r.warnAt = age + sim.TickRate
		r.config.Log.Warn("a command of the mode was not carried out", "error", err)
	}
}
