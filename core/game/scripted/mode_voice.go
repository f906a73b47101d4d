package scripted

import (
	"math"

	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

// This file has the members of SalientMode and SalientPlayer for voice chat.

// ModeVoice is a mode's say in who hears whom. Its methods are those of Voice in package server/mode.
type ModeVoice interface {
	VoiceChannel(name string) (_ VoiceChannel, found bool)
	SetVoiceChannel(channel VoiceChannel) error
	AssignVoice(player sim.ID, channel string, group int) error
	UnassignVoice(player sim.ID, channel string) error
	SetListenOnly(player sim.ID, channel string, listenOnly bool) error
}

// A VoiceChannel is as in package server/mode.
type VoiceChannel struct {
	Name                       string
	Members                    uint8
	RangeM                     float32
	Priority                   int
	AcrossTeams, DeadTalk, Off bool
}

func voiceMembersEnum() script.Enum {
	return script.Enum{
		Name: "VoiceMembers", Values: []string{"VOICE_ASSIGNED", "VOICE_EVERYONE", "VOICE_SQUADS", "VOICE_LEADERS"},
		Doc: "Who is in a voice channel before [method SalientPlayer.join_voice]: no one, every player, each squad by itself, or the " +
			"first of each squad.",
	}
}

// boundedArgument keeps a whole number that is far out of range from wrapping into it.
func boundedArgument(c *script.Call, i int) int {
	return int(min(max(c.Int(i), math.MinInt32), math.MaxInt32))
}

// voiceSetter returns a method that changes one property of a channel.
func voiceSetter(name string, value script.Param, doc string, change func(c *script.Call, channel *VoiceChannel)) script.Method {
	return script.Method{
		Name: name, Params: []script.Param{param("channel", "StringName"), value}, Doc: doc, Steps: modeOrderSteps,
		Func: func(c *script.Call) {
			channel, found := modeOf(c).VoiceChannel(c.Text(0))
			if !found {
				c.Fail("there is no voice channel %.64q; call add_voice_channel() first", c.Text(0))
			}
			change(c, &channel)
			failOn(c, modeOf(c).SetVoiceChannel(channel))
		},
	}
}

func voiceMethods() []script.Method {
	return []script.Method{
		{
			Name: "add_voice_channel", Params: []script.Param{param("channel", "StringName"), optional("members", "VoiceMembers", 0)},
			Doc: "Adds a radio channel within each team, or changes the members of one. There may be 12 beside proximity, squad, " +
				"command and team.",
			Steps: modeOrderSteps,
			Func: func(c *script.Call) {
				channel, _ := modeOf(c).VoiceChannel(c.Text(0))
				channel.Members = uint8(min(uint64(c.Int(1)), math.MaxUint8))
				failOn(c, modeOf(c).SetVoiceChannel(channel))
			},
		},
		voiceSetter("set_voice_open", param("open", "bool"), "Closes a voice channel, or opens it again.",
			func(c *script.Call, channel *VoiceChannel) { channel.Off = !c.Bool(1) }),
		voiceSetter("set_voice_range", param("metres", "float"),
			"Sets how far a voice channel carries, up to 250 m, or with 0 makes it a radio. Enemies hear it no further than footsteps.",
			func(c *script.Call, channel *VoiceChannel) { channel.RangeM = float32(c.Float(1)) }),
		voiceSetter("set_voice_priority", param("priority", "int"),
			"Sets who is heard when too many talk, from 1 to 255. Team has 10, proximity 20, a new channel 25, squad 30 and command 40.",
			func(c *script.Call, channel *VoiceChannel) { channel.Priority = boundedArgument(c, 1) }),
		voiceSetter("set_voice_across_teams", param("across", "bool"),
			"Sets whether enemies hear each other on a voice channel. At first they do only on proximity.",
			func(c *script.Call, channel *VoiceChannel) { channel.AcrossTeams = c.Bool(1) }),
		voiceSetter("set_voice_dead_talk", param("heard", "bool"),
			"Sets whether the living hear the dead on a radio channel. At first only the dead do.",
			func(c *script.Call, channel *VoiceChannel) { channel.DeadTalk = c.Bool(1) }),
	}
}

func playerVoiceMethods() []script.Method {
	channel := param("channel", "StringName")
	return []script.Method{
		{
			Name: "join_voice", Params: []script.Param{channel, optional("group", "int", 1)}, Steps: modeOrderSteps,
			Doc:  "Puts them in a voice channel, where they hear those of the same group, from 1 to 1,000.",
			Func: func(c *script.Call) { failOn(c, modeOf(c).AssignVoice(selfID(c), c.Text(0), boundedArgument(c, 1))) },
		},
		{
			Name: "leave_voice", Params: []script.Param{channel}, Steps: modeOrderSteps,
			Doc:  "Takes them out of a voice channel, even a built-in one.",
			Func: func(c *script.Call) { failOn(c, modeOf(c).AssignVoice(selfID(c), c.Text(0), 0)) },
		},
		{
			Name: "reset_voice", Params: []script.Param{channel}, Steps: modeOrderSteps,
			Doc:  "Undoes [method join_voice] and [method leave_voice], so that the channel's members decide again.",
			Func: func(c *script.Call) { failOn(c, modeOf(c).UnassignVoice(selfID(c), c.Text(0))) },
		},
		{
			Name: "set_voice_listen_only", Params: []script.Param{channel, param("listen_only", "bool")}, Steps: modeOrderSteps,
			Doc:  "Sets whether they may only listen on a voice channel.",
			Func: func(c *script.Call) { failOn(c, modeOf(c).SetListenOnly(selfID(c), c.Text(0), c.Bool(1))) },
		},
	}
}
