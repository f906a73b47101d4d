package scriptmode_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/server/mode"
)

func TestAScriptDefinesVoiceChannelsAndChangesTheBuiltInOnes(t *testing.T) {
	r := newRig(t, `
func _on_match_started() -> void:
	add_voice_channel(&"crew")
	add_voice_channel(&"shout", VoiceMembers.VOICE_EVERYONE)
	set_voice_range(&"shout", 60.0)
	set_voice_across_teams(&"shout", true)
	set_voice_priority(&"crew", 50)
	set_voice_dead_talk(&"crew", true)
	set_voice_open(&"team", false)

func _on_joined(player: SalientPlayer) -> void:
	player.join_voice(&"crew", 3)
	player.leave_voice(&"proximity")
	if player.team == 2:
		player.reset_voice(&"crew")
		player.set_voice_listen_only(&"crew", true)

func _on_message(_player: SalientPlayer, message: StringName, _text: String) -> void:
	set_voice_range(message, 10.0)
`)
	r.expectFailures()
	want := []mode.VoiceChannel{
		{Name: "team", Members: mode.VoiceEveryone, Priority: 10, Off: true}, {Name: "crew", Priority: 50, DeadTalk: true},
		{Name: "shout", Members: mode.VoiceEveryone, RangeM: 60, AcrossTeams: true, Priority: 25},
	}
	if got := r.Voice.Channels()[3:]; !slices.Equal(got, want) {
		t.Errorf("the channels are %+v", got)
	}
	const proximity, crew = 0, 4
	roles := []mode.VoiceRole{r.Voice.Role(ann, crew), r.Voice.Role(ann, proximity), r.Voice.Role(bob, crew)}
	if !slices.Equal(roles, []mode.VoiceRole{{Assigned: true, Group: 3}, {Assigned: true}, {ListenOnly: true}}) {
		t.Errorf("the roles are %+v", roles)
	}
	r.do("crwe")
	if len(r.failures) != 1 || !strings.Contains(r.failures[0], `no voice channel "crwe"`) {
		t.Errorf("a misspelt channel gives %q", r.failures)
	}
}
