package referee

import (
	"cmp"
	"strings"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// requestTicks is the least time between two looks at one player's requests.
	requestTicks = sim.TickRate / 4
	// maxReasonBytes keeps a refusal within one message, however its JSON escapes it.
	maxReasonBytes = 160
)

// requests has the latest that a client has asked for and that has not been looked at. It may be from before they
// entered.
type requests struct {
	team     sim.Team
	spawn    match.SpawnChoice
	hasSpawn bool
}

// RequestTeam takes a client's wish for a team.
func (r *Referee) RequestTeam(c *roster.Client, team sim.Team) { r.requests.Of(c).team = team }

// RequestSpawn takes a client's wish for where to spawn from now on.
func (r *Referee) RequestSpawn(c *roster.Client, choice match.SpawnChoice) {
	asked := r.requests.Of(c)
	asked.spawn = choice
	asked.hasSpawn = true
}

// takeRequests answers what a player has asked for.
func (r *Referee) takeRequests(c *roster.Client) {
	asked, p := *r.requests.Of(c), r.players.Of(c)
	age := r.history.Newest().Age
	if asked == (requests{}) || age < p.requestsAt {
		return
	}
	*r.requests.Of(c) = requests{}
	p.requestsAt = age + requestTicks
	if asked.team != sim.NoTeam {
		r.takeTeamRequest(c, asked.team)
	}
	if asked.hasSpawn {
		r.takeSpawnRequest(c, asked.spawn)
	}
}

// refuse tells a player why a request is not granted. One with a full backlog is not told.
func (r *Referee) refuse(c *roster.Client, request match.Request, reason string) {
	reason = wire.Printable(cmp.Or(reason, "the game does not allow it"))
	reason = strings.ToValidUTF8(reason[:min(len(reason), maxReasonBytes)], "")
	_ = r.config.Post.Send(roster.Player(c.ID), match.RefusedMessage, match.Refusal{Request: request, Reason: reason}.JSON())
}
