package referee

import (
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

// This file has the mode's say over what players are shown of each other. A mode that fails shows them nothing.

// FilterPlayerMessage returns a message between players as the mode has changed it.
func (r *Referee) FilterPlayerMessage(message mode.PlayerMessage) mode.PlayerMessage {
	filter, ok := r.mode.(mode.PlayerMessageFilter)
	if ok && (!r.isModeRunning() || !r.callMode(func() { filter.FilterPlayerMessage(&r.match, &message) })) {
		message.Withhold = true
	}
	return message
}

// ApproveKillCam reports whether the victim of a kill is shown it. usual is the server's own answer.
func (r *Referee) ApproveKillCam(kill *sim.Event, usual bool) (approved bool) {
	approver, ok := r.mode.(mode.KillCamApprover)
	if !ok {
		return usual
	}
	return r.isModeRunning() && r.callMode(func() { approved = approver.ApproveKillCam(&r.match, kill, usual) }) && approved
}
