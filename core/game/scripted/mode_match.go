package scripted

import (
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

// This file has the members of SalientMode for the clock, the scores, messages, timers and goals.

// maxTimerS is a day, which is the longest that a match with a clock can last.
const maxTimerS = 86_400

func modeProperties() []script.Property {
	return []script.Property{
		{Name: "match_phase", Type: "MatchPhase", Doc: "The part that the match is in.", Get: func(c *script.Call) {
			phases := [...]match.Phase{match.Warmup, match.Playing, match.Results}
			c.Return(script.Int(int64(max(slices.Index(phases[:], modeOf(c).State().Phase), 0))))
		}},
		{Name: "match_time", Type: "float", Doc: "The seconds since [method _on_match_started].", Get: func(c *script.Call) {
			c.Return(secondsOf(modeOf(c).Ticks()))
		}},
		{Name: "seconds_left", Type: "int", Doc: "What is left of the phase, or 0 if no clock is running.", Get: func(c *script.Call) {
			c.Return(script.Int(int64(modeOf(c).State().LeftS)))
		}},
		{Name: "match_score_limit", Type: "int", Doc: "The host's score limit, or 0. The server ends the match at it.", Get: func(c *script.Call) {
			c.Return(script.Int(int64(modeOf(c).ScoreLimit())))
		}},
		{Name: "team_count", Type: "int", Doc: "How many teams play, numbered from 1. It is 0 in a free-for-all.", Get: func(c *script.Call) {
			c.Return(script.Int(int64(modeOf(c).State().Teams.Count())))
		}},
		{
			Name: "team_balance", Type: "bool", Doc: "Whether the server keeps the teams even. It starts as the host's setting.",
			Get: func(c *script.Call) { c.Return(script.Bool(*modeOf(c).TeamBalance())) },
			Set: func(c *script.Call) { *modeOf(c).TeamBalance() = c.Bool(0) },
		},
		{Name: "map_name", Type: "String", Doc: "The name of the map.", Get: func(c *script.Call) {
			c.ReturnText(modeOf(c).World().Level().Name())
		}},
	}
}

func teamScoreArgument(c *script.Call) *int {
	return &modeOf(c).State().Scores[teamArgument(c, 0, false)-sim.TeamA]
}

func scoreMethods() []script.Method {
	team := param("team", "int")
	return []script.Method{
		{
			Name: "get_team_score", Params: []script.Param{team}, Result: "int", Steps: modeReadSteps,
			Doc:  "Returns a team's score. The highest wins when the clock runs out.",
			Func: func(c *script.Call) { c.Return(script.Int(int64(*teamScoreArgument(c)))) },
		},
		{
			Name: "get_team_name", Params: []script.Param{team}, Result: "String", Steps: modeOrderSteps,
			Doc:  "Returns what chat and the HUD call a team.",
			Func: func(c *script.Call) { c.ReturnText(modeOf(c).State().TeamName(teamArgument(c, 0, false))) },
		},
		{
			Name: "set_team_name", Params: []script.Param{team, param("team_name", "String")}, Steps: modeOrderSteps,
			Doc: "Sets what chat and the HUD call a team.",
			Func: func(c *script.Call) {
				failOn(c, match.CheckName(c.Text(1), match.MaxTeamNameBytes))
				modeOf(c).State().TeamNames[teamArgument(c, 0, false)-sim.TeamA] = c.Text(1)
			},
		},
		{
			Name: "set_team_score", Params: []script.Param{team, param("score", "int")}, Steps: modeReadSteps,
			Doc:  "Sets a team's score, at once.",
			Func: func(c *script.Call) { *teamScoreArgument(c) = pointsArgument(c, 1) },
		},
		{
			Name: "add_team_score", Params: []script.Param{team, optional("points", "int", 1)}, Steps: modeReadSteps,
			Doc: "Adds to a team's score, at once. Kills add nothing by themselves.",
			Func: func(c *script.Call) {
				score := teamScoreArgument(c)
				*score = clampPoints(int64(*score) + int64(pointsArgument(c, 1)))
			},
		},
		{
			Name: "end_match", Params: []script.Param{optional("winner", "Variant", script.Value{})}, Steps: modeOrderSteps,
			Doc:  "Goes on to the results. The winner is a player, a team's number, or nothing for a draw. It does nothing in the warm-up.",
			Func: endMatch,
		},
	}
}

func endMatch(c *script.Call) {
	var winner Audience
	switch v := c.Arg(0); {
	case v.Kind() == script.KindInt:
		winner.Team = teamArgument(c, 0, true)
	case v.Kind() == script.KindHandle && v.Type().Name == playerType:
		winner.Player = sim.ID(v.Handle())
	case v.Kind() != script.KindNull:
		c.Fail("the winner must be a player, a team's number, or nothing for a draw, and this is %s", v.Type())
	}
	modeOf(c).End(winner)
}

const messageDataDoc = " Text goes as UTF-8, a PackedByteArray as it is, and any other value as JSON for [method JSON.to_native]."

func messageParams() []script.Param {
	return []script.Param{param("message", "StringName"), optional("data", "Variant", "")}
}

func messageMethods() []script.Method {
	team := optional("team", "int", 0)
	return []script.Method{
		{
			Name: "say", Params: []script.Param{param("text", "String"), team}, Steps: modeMessageSteps,
			Doc:  "Shows a line of chat to everyone, or to one team. It is cut after 256 bytes.",
			Func: func(c *script.Call) { modeOf(c).Say(Audience{Team: teamArgument(c, 1, true)}, c.Text(0)) },
		},
		{
			Name: "send", Params: append(messageParams(), team), Steps: modeMessageSteps,
			Doc: "Sends a game message of up to 1,024 bytes to everyone, or to one team." + messageDataDoc,
			Func: func(c *script.Call) {
				failOn(c, modeOf(c).Send(Audience{Team: teamArgument(c, 2, true)}, c.Text(0), c.Arg(1)))
			},
		},
		{
			Name: "publish", Params: messageParams(), Steps: modeMessageSteps,
			Doc:  "Sends a game message to everyone. Those who join later get the latest of each name.",
			Func: func(c *script.Call) { failOn(c, modeOf(c).Publish(c.Text(0), c.Arg(1))) },
		},
		{
			Name: "get_message_data", Result: "PackedByteArray", Steps: modeMessageSteps,
			Doc: "Returns the bytes of the message that [method _on_message] or [method _on_player_message] has been given.",
			Func: func(c *script.Call) {
				for _, b := range modeOf(c).MessageData() {
					c.Append(script.Int(int64(b)))
				}
			},
		},
	}
}

func timerMethods() []script.Method {
	timer := param("timer", "StringName")
	return []script.Method{
		{
			Name: "start_timer", Params: []script.Param{timer, param("seconds", "float"), optional("repeat", "bool", false)},
			Doc:   "Calls [method _on_timer] with a name after some seconds, once or again and again. A running timer of that name starts over.",
			Steps: modeOrderSteps,
			Func: func(c *script.Call) {
				seconds := c.Float(1)
				if math.IsNaN(seconds) || seconds < 0 || seconds > maxTimerS {
					c.Fail("a timer runs for 0 to %d seconds, and not for %v", maxTimerS, seconds)
				}
				failOn(c, modeOf(c).StartTimer(c.Text(0), max(int(math.Round(seconds*sim.TickRate)), 1), c.Bool(2)))
			},
		},
		{
			Name: "stop_timer", Params: []script.Param{timer}, Steps: modeOrderSteps, Doc: "Stops a timer, if it is running.",
			Func: func(c *script.Call) { modeOf(c).StopTimer(c.Text(0)) },
		},
		{
			Name: "get_timer", Params: []script.Param{timer}, Result: "float", Steps: modeOrderSteps,
			Doc:  "Returns the seconds that a timer has left, or 0 if it is not running.",
			Func: func(c *script.Call) { c.Return(secondsOf(modeOf(c).TimerTicks(c.Text(0)))) },
		},
	}
}

// goalMethods returns the same three methods for SalientPlayer, or for SalientMode, where each also takes a team.
func goalMethods(ofPlayer bool) []script.Method {
	position, radius := param("point", "Vector3"), optional("radius", "float", 1.0)
	whose, team := "this player's goals, which come before their team's", []script.Param(nil)
	if !ofPlayer {
		whose = "the goals of a team, or of everyone who has no others"
		team = []script.Param{optional("team", "int", 0)}
	}
	goalsOf := func(c *script.Call, teamAt int) *[]match.Goal {
		if ofPlayer {
			return modeOf(c).Goals(Audience{Player: selfID(c)})
		}
		return modeOf(c).Goals(Audience{Team: teamArgument(c, teamAt, true)})
	}
	return []script.Method{
		{
			Name: "set_goal", Params: slices.Concat([]script.Param{position, radius}, team), Steps: modeOrderSteps, Only: script.Mode,
			Doc: "Sends bots to one place, which replaces " + whose + ". Their clients are told of it, so a HUD can draw it.",
			Func: func(c *script.Call) {
				goal, goals := goalArgument(c, 1), goalsOf(c, 2)
				*goals = append((*goals)[:0], goal)
			},
		},
		{
			Name: "add_goal", Params: slices.Concat([]script.Param{position, radius}, team, []script.Param{optional("weight", "int", 1)}),
			Doc:   "Adds to " + whose + ". There may be 8, and one of weight 2 gets twice the bots of one of weight 1.",
			Steps: modeOrderSteps, Only: script.Mode,
			Func: func(c *script.Call) {
				goal, goals := goalArgument(c, c.Int(2+len(team))), goalsOf(c, 2)
				if len(*goals) == match.MaxGoals {
					c.Fail("there are %d goals already; call clear_goals() first", match.MaxGoals)
				}
				*goals = append(*goals, goal)
			},
		},
		{
			Name: "clear_goals", Params: team, Steps: modeOrderSteps, Only: script.Mode, Doc: "Removes " + whose + ".",
			Func: func(c *script.Call) {
				goals := goalsOf(c, 0)
				*goals = (*goals)[:0]
			},
		},
	}
}

// goalArgument returns the goal whose position and radius are the first two arguments.
func goalArgument(c *script.Call, weight int64) match.Goal {
	radius := float32(c.Float(1))
	if radius < 0 || !geom.V(radius, 0, 0).Within(maxGoalRadiusM) {
		c.Fail("a goal's radius is from 0 to %d m, and not %v", maxGoalRadiusM, radius)
	}
	if weight < 1 || weight > match.MaxGoalWeight {
		c.Fail("a goal's weight is from 1 to %d, and not %d", match.MaxGoalWeight, weight)
	}
	return match.Goal{At: pointArgument(c, 0), RadiusM: radius, Weight: int(weight)}
}

const maxGoalRadiusM = 2000
