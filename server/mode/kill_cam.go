package mode

import "github.com/salient-net/salient/core/sim"

// A KillCamApprover is a Mode that decides which deaths get a kill cam. It shows the victim where the killer has been
// for the last match.kill_cam_s.
type KillCamApprover interface {
	// ApproveKillCam is asked after the tick of a Killed event whose Actor is another player, if the rules have a kill
	// cam and the victim is not one of the server's bots. usual is the server's own answer, which is no for a death
	// that the killer may be far from, as by a mine.
	ApproveKillCam(m *Match, kill *sim.Event, usual bool) bool
}
