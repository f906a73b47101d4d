package bot

import (
	"fmt"
	"slices"
	"strings"
)

// A Skill says how dangerous a bot is. It changes how soon and how well the bot shoots, and not how much it moves.
type Skill uint8

// The skills.
const (
	// Hard is about as good as a practised player. Measurements use it.
	Hard Skill = iota
	// Normal leaves a new player time to react. A server's bots have it by default.
	Normal
	Easy
)

var skillNames = []string{Normal: "normal", Easy: "easy", Hard: "hard"}

// ParseSkill returns the skill with a name. With an error, it is Normal.
func ParseSkill(name string) (Skill, error) {
	at := slices.Index(skillNames, strings.ToLower(name))
	if at < 0 {
		return Normal, fmt.Errorf("is %.40q, and must be easy, normal or hard", name)
	}
	return Skill(at), nil
}

func (s Skill) String() string { return skillNames[s] }

// An ability holds the numbers of a skill.
type ability struct {
	// reactionS is the least time from noticing an enemy to the first shot. The most is a little over twice that.
	reactionS float32
	// visionM is how far away the bot notices an enemy. facingCos is the cosine of how far to the side it does so,
	// unless the enemy is close or the bot has just been hurt.
	visionM, facingCos float32
	// The aim is off by up to firstMissM at the target. Over settleS, that falls to missM.
	firstMissM, missM, settleS float32
	// explosiveOdds is how many chances to throw a grenade or fire a rocket at a player it takes to use one.
	explosiveOdds int
}

var abilities = [...]ability{
	Easy:   {reactionS: 1, visionM: 80, facingCos: 0.5, firstMissM: 3.5, missM: 2, settleS: 8, explosiveOdds: 8},
	Normal: {reactionS: 0.6, visionM: 140, facingCos: 0, firstMissM: 2.5, missM: 1, settleS: 5, explosiveOdds: 3},
	Hard:   {reactionS: 0.2, visionM: 180, facingCos: -1, settleS: 1, explosiveOdds: 1},
}

// SetSkill changes the bot's skill.
func (b *Bot) SetSkill(skill Skill) { b.ability = &abilities[skill] }
