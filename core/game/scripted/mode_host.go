package scripted

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

// A ModeHost is the Context of a mode's machine: the match, as the natives of SalientMode reach it. The server
// implements it. An error from a method stops the script at the line that called it.
//
// A mode's handle of an entity is not always the entity's id, as the mode has one before what it places exists.
// FindEntity and Order take either.
type ModeHost interface {
	Host
	ModeView
	ModePlayers
	ModeOrders
	ModePaths
	ModeVoice
}

// A ModeView is what a mode reads of its match.
type ModeView interface {
	Frame() *sim.Frame
	// State is the public state. A mode may change its Scores.
	State() *match.State
	// TeamBalance is the setting of that name, which a mode may change.
	TeamBalance() *bool
	ScoreLimit() int
	// Ticks counts those since the script started.
	Ticks() int
	// EntityHandle returns the mode's handle of an entity, and EntityID undoes that.
	EntityHandle(id sim.ID) sim.ID
	EntityID(handle sim.ID) sim.ID
	// MessageData is that of the message which the script is being given, or nil.
	MessageData() []byte
	// Offers are the spawns that the script is being asked about, for it to change, or nil.
	Offers() *[]match.SpawnOffer
}

// ModePlayers is what a mode knows and orders of its players, beyond their bodies in the frame.
type ModePlayers interface {
	// Slots returns how many slots may have a member, and MemberAt that of one, or nil.
	Slots() int
	MemberAt(slot int) *Member
	// Member returns nil for one who has left.
	Member(id sim.ID) *Member
	AddScore(player sim.ID, points int)
	SetTeam(player sim.ID, team sim.Team)
	Respawn(player sim.ID)
	SetWeapons(player sim.ID, weapons []string) error
}

// ModeOrders is the rest of what a mode orders.
type ModeOrders interface {
	Say(to Audience, text string)
	Send(to Audience, name string, value script.Value) error
	Publish(name string, value script.Value) error
	// End takes the winner as a player or a team, or neither for a draw.
	End(winner Audience)
	// Place returns the handle of a new entity. It takes the place, the team and the owner from a sim.Place command.
	Place(name string, at sim.Command) (sim.ID, error)
	Switch(name string, open bool) (found bool)
	ShowSector(sector match.Sector, hold match.Hold) error
	// Goals returns those of an audience, for the mode to change.
	Goals(to Audience) *[]match.Goal
	StartTimer(name string, ticks int, repeat bool) error
	StopTimer(name string)
	// TimerTicks returns how many a timer has left, or zero if it is not running.
	TimerTicks(name string) int
}

// An Audience is one player, one team or, if zero, everyone.
type Audience struct {
	Player sim.ID
	Team   sim.Team
}

// A Member is someone in the match.
type Member struct {
	ID                             sim.ID
	Name, Identity, Account, Party string
	Bot, Rejoined                  bool
	// WantedLoadout is an index into the rules, and WantedSpawn the name of an offer.
	WantedLoadout        int
	WantedSpawn          string
	Kills, Deaths, Score int
}

// What the natives of a mode cost, in steps: one that reads a value, one that gives an order, and one that sends a
// message or makes an entity.
const (
	modeReadSteps    = 10
	modeOrderSteps   = 100
	modeMessageSteps = 2000
)

func modeOf(c *script.Call) ModeHost {
	host, ok := c.Context().(ModeHost)
	if !ok {
		c.Fail(noMatch)
	}
	return host
}

// entityHandleOf returns the handle by which the running script knows an entity.
func entityHandleOf(c *script.Call, id sim.ID) script.Value {
	if host, ok := c.Context().(ModeHost); ok {
		id = host.EntityHandle(id)
	}
	return handle(id)
}

// entityIDOf returns the id of the entity whose member is running.
func entityIDOf(c *script.Call) sim.ID {
	if host, ok := c.Context().(ModeHost); ok {
		return host.EntityID(selfID(c))
	}
	return selfID(c)
}

func failOn(c *script.Call, err error) {
	if err != nil {
		c.Fail("%v", err)
	}
}

// pointArgument returns an argument that must be a place in the world, in the map's coordinates.
func pointArgument(c *script.Call, i int) geom.Vec3 {
	point := inMap(c, c.Vec3(i))
	if !point.Within(level.MaxCoordinateM) {
		c.Fail("the position %v is not within %v m of the map's origin", c.Vec3(i), level.MaxCoordinateM)
	}
	return point
}

// teamArgument returns an argument that must be one of the match's teams, or may be 0 if allowNone is set.
func teamArgument(c *script.Call, i int, allowNone bool) sim.Team {
	team, count := c.Int(i), int64(modeOf(c).State().Teams.Count())
	switch {
	case team == 0 && allowNone:
	case count == 0:
		c.Fail("there is no team %d in a free-for-all", team)
	case team < 1 || team > count:
		c.Fail("there is no team %d; this match has the teams 1 to %d", team, count)
	}
	return sim.Team(team)
}

// pointsArgument returns an argument as points of a score, which stay far from overflow.
func pointsArgument(c *script.Call, i int) int { return clampPoints(c.Int(i)) }

func clampPoints(points int64) int { return int(min(max(points, -1<<30), 1<<30)) }

func secondsOf(ticks int) script.Value { return script.Float(float64(ticks) / sim.TickRate) }
