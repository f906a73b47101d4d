package scriptmode_test

import (
	"testing"

	"github.com/salient-net/salient/core/nav"
)

func TestAModeFindsAPathRoundWhatIsInTheWayOnceThereIsAMesh(t *testing.T) {
	r := newRig(t, `
func _on_message(_player: SalientPlayer, _message: StringName, _text: String) -> void:
	var path := find_path(Vector3(-30, 0, 0), Vector3(-30, 0, -10))
	prints(has_navigation(), path.size() > 2, path.back().round() if path else "none", find_path(Vector3.ZERO, Vector3(500, 0, 0)))
	if path:
		place(&"sandbags", Vector3(-30, 0, -5))
`)
	r.do("")
	r.expect("false false none []")
	mesh, err := nav.Bake(t.Context(), r.World, nav.Options{})
	check(t, err)
	r.Mesh = func() *nav.Mesh { return mesh }
	r.do("")
	r.do("")
	r.expect("true false (-30.0, 0.0, -10.0) []", "true true (-30.0, 0.0, -10.0) []")
}

func TestAModeNamesItsTeams(t *testing.T) {
	r := newRig(t, `
func _on_match_started() -> void:
	set_team_name(2, "Raiders")
	print(get_team_name(2))
`)
	r.expect("Raiders")
	if got := r.State.TeamName(2); got != "Raiders" {
		t.Errorf("the state has %q", got)
	}
}
