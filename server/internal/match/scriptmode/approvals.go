package scriptmode

import (
	"strings"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

// This file has the script's say over what players are shown of each other. Where it has no hook, the server's own
// answer stands. Where its hook fails, nothing is shown.

var _ interface {
	mode.PlayerMessageFilter
	mode.KillCamApprover
} = (*runner)(nil)

// FilterPlayerMessage implements mode.PlayerMessageFilter.
func (r *runner) FilterPlayerMessage(m *mode.Match, message *mode.PlayerMessage) {
	if r.caller.playerMessage.function == nil {
		return
	}
	r.enter(m)
	defer r.leave()
	var recipient sim.ID
	if message.Audience == match.ToPlayer && len(message.Recipients) > 0 {
		recipient = message.Recipients[0]
	}
	r.admitEach(m, message.From, recipient)
	r.message = message.Data
	text := strings.ToValidUTF8(string(message.Data), "\uFFFD")
	passes, ok := r.call(r.caller.playerMessage, player(message.From), script.Name(message.Name), script.String(text),
		script.Name(message.Audience.String()), r.attacker(recipient), script.Bool(!message.Withhold))
	r.message = nil
	message.Withhold = !ok || !passes.Bool()
}

// ApproveKillCam implements mode.KillCamApprover.
func (r *runner) ApproveKillCam(m *mode.Match, kill *sim.Event, usual bool) bool {
	if r.caller.killCam.function == nil {
		return usual
	}
	r.enter(m)
	defer r.leave()
	r.admitEach(m, kill.Target, kill.Actor)
	approved, ok := r.call(r.caller.killCam, player(kill.Target), player(kill.Actor), script.Bool(usual))
	return ok && approved.Bool()
}

// admitEach makes sure that the script has been told of those of some players who are in the match.
func (r *runner) admitEach(m *mode.Match, players ...sim.ID) {
	for _, id := range players {
		if p := m.Player(id); p != nil {
			r.admit(p)
		}
	}
}
