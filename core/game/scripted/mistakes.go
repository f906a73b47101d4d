package scripted

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim/decl"
)

// This file has what a designer is told of the usual slips: names from Godot's own classes, and misspelt hooks and
// constants, which would otherwise do nothing in silence.

// hints takes names, with spaces between them, and what to write in their place, in turn.
func hints(pairs ...string) map[string]string {
	all := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		for name := range strings.FieldsSeq(pair[0]) {
			all[name] = pair[1]
		}
	}
	return all
}

func playerHints() map[string]string {
	return hints(
		"is_on_floor is_on_ground is_grounded grounded on_ground", "write on_floor, with no ()",
		"is_on_wall is_on_ceiling on_wall get_wall_normal", "look for it with raycast(player.center, direction), and test the result's found",
		"global_position", "write position",
		"transform global_transform basis global_basis", "use position, forward, right and aim_direction",
		"rotation global_rotation rotation_degrees", "read yaw and pitch",
		"yaw pitch look_at rotate_y", "the player's input turns them; call teleport(position, yaw), or add_recoil()",
		"move_and_slide move_and_collide", "Salient moves the player by their velocity after _before_move(); move_by() does it at once",
		"is_action_pressed pressed", `call is_pressed(&"jump")`,
		"is_action_just_pressed is_just_pressed", `call just_pressed(&"jump")`,
		"is_action_just_released is_just_released", `call just_released(&"jump")`,
		"get_vector input_direction move_direction", "use move_input, or wish_direction",
		"health take_damage hurt set_health", "call damage(amount) or heal(amount)",
		"kill die", "call damage(1000)",
		"speed max_speed gravity", "multiply speed_factor or gravity_factor in _before_move()",
		"apply_impulse apply_central_impulse", "add to velocity, or call push()",
		"is_alive dead is_dead", "test alive",
		"stance crouching is_crouching", "compare stance with SalientPlayer.Stance.CROUCHING, or call set_stance()",
		"weapon", "call give_weapon()",
		"name", "a mode can read player_name, and a mechanic only id",
	)
}

func entityHints() map[string]string {
	return hints(
		"queue_free free destroy", "call remove()",
		"global_position", "write position",
		"transform global_transform basis rotation look_at", "use position, yaw and forward",
		"linear_velocity apply_impulse apply_central_impulse", "add to velocity, or call push()",
		"is_on_floor on_floor sleeping", "test resting",
		"health take_damage", "call damage(amount) or heal(amount); the constant HEALTH is what it starts with",
		"owner", "write owner_player",
	)
}

func hitHints() map[string]string {
	return hints(
		"collider get_collider", "use player or entity, which are both null for the level",
		"is_empty is_colliding hit", "test found",
		"point get_collision_point", "write position",
	)
}

// classHints are those of the base classes, for a name that stands by itself.
func classHints(base string) map[string]string {
	input := []string{"Input", `the server has no keyboard, so ask the player, as in player.is_pressed(&"jump") or player.move_input`}
	switch base {
	case playerMechanic:
		return hints(append(input,
			"velocity position global_position health is_on_floor on_floor", "it is the player's, as in player.velocity or player.on_floor",
			"move_and_slide", "Salient moves the player by player.velocity after _before_move()",
			"get_gravity", "Salient applies gravity; multiply player.gravity_factor",
			"say end_match", "only a mode has it; emit a signal, which the mode gets in _on_signal()",
		)...)
	case entityMechanic:
		return hints(
			"velocity position global_position health", "it is the entity's, as in entity.position",
			"queue_free", "call entity.remove()",
		)
	case triggerMechanic:
		return hints(append(input, "position global_position", "write trigger_position")...)
	case modeBase:
		return hints(
			"players", "call get_players()",
			"broadcast announce", "call say(text)",
			"end_game win", "call end_match(player) or end_match(team)",
			"Timer create_timer", `call start_timer(&"name", seconds), and write _on_timer(timer)`,
		)
	}
	return nil
}

// readConstants returns those that Salient reads from a script with a base class.
func readConstants(base string) []string {
	if base == modeBase {
		return strings.Fields("FREE_FOR_ALL TEAMS KILL_POINTS TEAM_KILL_POINTS SUICIDE_POINTS SHOWN SERVER_ONLY RESTART_AFTER_WARMUP OPTIONAL LIBRARY")
	}
	return strings.Fields(`ORDER BUTTONS ONE_SHOT AXES KEYS RELAYED SERVER_ONLY OWNER_ONLY SHOWN_TO_TEAM SHOWN SHOWN_TO_ALL
		UNPREDICTED KEPT RANGES PRECISIONS STEPPED OPTIONAL LIBRARY ` + map[string]string{
		playerMechanic:  "WEAPONS",
		triggerMechanic: "TRIGGERS",
		entityMechanic:  "MOTION SIZE SOLID HEALTH LIFETIME BOUNCE SLIDE VISIBILITY PREDICTION SPAWN_POINT",
	}[base])
}

func hookNames(base string) (names []string) {
	for _, class := range apiClasses {
		for _, h := range class.Hooks {
			if class.Name == base {
				names = append(names, h.Name)
			}
		}
	}
	return names
}

var hookPrefix = regexp.MustCompile(`^_(on|before|after)_`)

// checkSpelling refuses a function or a constant that nothing uses, and that looks as if Salient was meant to.
func (c *compilation) checkSpelling(s Script) {
	hooks, constants := hookNames(s.Base()), readConstants(s.Base())
	mentions := c.countWords(s.Files())
	for _, name := range s.Members() {
		_, isConstant := s.Constant(name)
		switch {
		case slices.Contains(constants, name) && !isConstant:
			c.errors.Add(s.Errorf(name, "%s is read before the match starts, so it must be a const", name))
		case mentions[name] > 1 || slices.Contains(hooks, name) || slices.Contains(constants, name):
		case isConstant && script.Suggest(name, constants) != "":
			c.errors.Add(s.Errorf(name, "nothing reads the constant %s%s", name, script.Suggest(name, constants)))
		case s.Hook(name) != nil && (hookPrefix.MatchString(name) || script.Suggest(name, hooks) != ""):
			c.errors.Add(s.Errorf(name, "%s is no hook of %s, and nothing calls it; use one of %s", name, s.Base(), strings.Join(hooks, ", ")))
		}
	}
}

var hookDeclaration = regexp.MustCompile(`(?m)^func (_(?:on|before|after)_\w+)\(\w+ *: *Salient(?:Player|Entity)\b`)

// checkUnused refuses a script that nothing uses and that has a hook, as it must lack its base class.
func (c *compilation) checkUnused(h script.Header) {
	source := c.sources[h.Path]
	if h.Base != "" || !isOther(h) || !bytes.Contains(source, []byte("Salient")) {
		return
	}
	if at := hookDeclaration.FindSubmatchIndex(source); at != nil {
		c.errors.Add(&script.Error{
			Position: script.Position{File: h.Path, Line: 1 + bytes.Count(source[:at[0]], []byte("\n")), Column: 1},
			Message: fmt.Sprintf(`%.64s would never be called; start the script with "extends %s", or with another of Salient's classes`,
				source[at[2]:at[3]], playerMechanic),
		})
	}
}

// countWords returns how often each word stands in some files, comments included.
func (c *compilation) countWords(files []string) map[string]int {
	counts := map[string]int{}
	for _, file := range files {
		// The compiler has accepted the file, so it can be decoded.
		text, _ := textfile.Decode(file, c.sources[file], script.MaxFileBytes)
		for word := range strings.FieldsFuncSeq(string(text), isNotOfAName) {
			counts[word]++
		}
	}
	return counts
}

func isNotOfAName(r rune) bool {
	return r != '_' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}

// fileNameFor returns a name for a script's file that is near to one that is not allowed.
func fileNameFor(name string) string {
	near := strings.ToLower(strings.Join(strings.FieldsFunc(name, isNotOfAName), "_"))
	if decl.CheckName("", near) != nil {
		near = "double_jump"
	}
	return near + ".gd"
}
