package mode_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

func TestBadVoiceChannelsAndRolesAreRefusedWithTheirCause(t *testing.T) {
	var v mode.Voice
	player := sim.NewID(3, 1)
	for want, err := range map[string]error{
		"name is empty":           v.SetChannel(mode.VoiceChannel{}),
		"range is NaN":            v.SetChannel(mode.VoiceChannel{Name: "a", RangeM: float32(math.NaN())}),
		"range is 251":            v.SetChannel(mode.VoiceChannel{Name: "a", RangeM: 251}),
		"priority is 256":         v.SetChannel(mode.VoiceChannel{Name: "a", Priority: 256}),
		"members are 4":           v.SetChannel(mode.VoiceChannel{Name: "a", Members: 4}),
		`no voice channel "taem"`: v.Assign(player, "taem", 1),
		"group is 1001":           v.Assign(player, mode.TeamChannel, 1001),
		"not the id of a player":  v.SetListenOnly(0, mode.TeamChannel, true),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, in place of %q", err, want)
		}
	}
	if v.Revision() != 0 {
		t.Error("a refusal changed something")
	}
	for i := range 13 {
		if err := v.SetChannel(mode.VoiceChannel{Name: fmt.Sprint("own ", i)}); (err == nil) != (i < 12) {
			t.Errorf("channel %d: %v", i, err)
		}
	}
}

func TestVoiceRolesBelongToAPlayerAndRepeatingOneChangesNothing(t *testing.T) {
	var v, other mode.Voice
	former, present := sim.NewID(3, 1), sim.NewID(3, 2)
	const team = 3
	set := func() {
		t.Helper()
		err := errors.Join(v.SetChannel(mode.VoiceChannel{Name: mode.SquadChannel, Off: true}), v.Assign(present, mode.TeamChannel, 2),
			v.Assign(former, mode.TeamChannel, 5))
		if err != nil {
			t.Fatal(err)
		}
	}
	set()
	revision := v.Revision()
	set()
	if v.Revision() != revision || v.Role(present, team).Group != 2 || v.Role(former, team).Assigned || v.Role(sim.NewID(3, 3), team).Assigned {
		t.Errorf("the role is %+v", v.Role(present, team))
	}
	if squad, _ := other.Channel(mode.SquadChannel); squad.Off {
		t.Error("one match changed the channels of another")
	}
}
