package scriptmode

import (
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

// VoiceChannel implements scripted.ModeHost.
func (r *runner) VoiceChannel(name string) (_ scripted.VoiceChannel, found bool) {
	c, found := r.match.Voice.Channel(name)
	return scripted.VoiceChannel{
		Name: c.Name, Members: uint8(c.Members), RangeM: c.RangeM, Priority: c.Priority, AcrossTeams: c.AcrossTeams, DeadTalk: c.DeadTalk, Off: c.Off,
	}, found
}

// SetVoiceChannel implements scripted.ModeHost.
func (r *runner) SetVoiceChannel(c scripted.VoiceChannel) error {
	return r.match.Voice.SetChannel(mode.VoiceChannel{
		Name: c.Name, Members: mode.VoiceMembers(c.Members), RangeM: c.RangeM, Priority: c.Priority, AcrossTeams: c.AcrossTeams, DeadTalk: c.DeadTalk,
		Off: c.Off,
	})
}

// AssignVoice implements scripted.ModeHost.
func (r *runner) AssignVoice(player sim.ID, channel string, group int) error {
	return r.match.Voice.Assign(player, channel, group)
}

// UnassignVoice implements scripted.ModeHost.
func (r *runner) UnassignVoice(player sim.ID, channel string) error {
	return r.match.Voice.Unassign(player, channel)
}

// SetListenOnly implements scripted.ModeHost.
func (r *runner) SetListenOnly(player sim.ID, channel string, listenOnly bool) error {
	return r.match.Voice.SetListenOnly(player, channel, listenOnly)
}
