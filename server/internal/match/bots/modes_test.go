package bots_test

import (
	"testing"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

func TestBotsCaptureTheFlag(t *testing.T) {
	s := newServer(t, setup{
		level: open(t, "courtyard"), mode: "capture_the_flag", library: []string{"capture_the_flag"}, bots: 9, skill: bot.Normal,
		seed: uint64(*firstSeed),
	})
	captures := func() int { return s.State().Scores[0] + s.State().Scores[1] }
	for s.ticks < 5*60*sim.TickRate && captures() == 0 {
		s.play(sim.TickRate)
	}
	t.Logf("%d captures after %d s", captures(), s.ticks/sim.TickRate)
	if captures() == 0 {
		t.Fail()
	}
}

// errand sends one bot to the far end of a path that it has asked for, and scores once the bot is there.
const errand = `extends SalientMode

var runner: SalientPlayer
var goal: Vector3

func _on_tick(_delta: float) -> void:
	var team := get_players(2)
	if runner == null and not team.is_empty() and team[0].alive:
		var path := find_path(team[0].position, get_spawn_points(1)[0].position)
		if path.size() > 2:
			runner = team[0]
			goal = path[-2]
			runner.set_goal(goal, 0.0)
	elif runner != null and runner.position.distance_to(goal) < 0.5:
		add_team_score(2)
`

func TestAScriptSendsOneBotAlongAPath(t *testing.T) {
	s := newServer(t, setup{level: open(t, "courtyard"), mode: "errand", scripts: []script.File{{Path: "errand.gd", Source: []byte(errand)}}, bots: 1})
	s.play(40 * sim.TickRate)
	if s.State().Scores[1] == 0 {
		t.Errorf("the bot is at %v", s.History().Newest().Players[1].Feet)
	}
}
