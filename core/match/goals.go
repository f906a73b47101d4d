package match

import (
	"encoding/json"
	"fmt"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// GoalsMessage goes to one player, with all their goals, whenever those change.
const GoalsMessage = Prefix + "goals"

// The limits of goals.
const (
	MaxGoals      = 8
	MaxGoalWeight = 1000
)

// TouchRadiusM is the largest radius of a goal that is a thing to reach, such as a flag. Bots run for such a goal even
// past close enemies. A larger one is an area, and they first fight those who are close.
const TouchRadiusM = 1

// A Goal is a place where the mode wants a player to be. Bots go to one of theirs, and fight on the way.
type Goal struct {
	At geom.Vec3
	// RadiusM is how far from At still counts as there.
	RadiusM float32
	// Weight divides the bots between several goals: one of weight 2 gets twice as many as one of weight 1. Zero counts
	// as 1.
	Weight int
}

// goalJSON is a Goal as it is sent.
type goalJSON struct {
	At      point   `json:"at"`
	RadiusM float32 `json:"radius_m"`
	Weight  int     `json:"weight,omitempty"`
}

// A point is a position in JSON.
type point [3]float32

func pointOf(v geom.Vec3) point { return point{v.X, v.Y, v.Z} }

func (p point) vec() geom.Vec3 { return geom.V(p[0], p[1], p[2]) }

// CheckGoals returns an error if a player cannot be given these goals.
func CheckGoals(goals []Goal) error {
	if len(goals) > MaxGoals {
		return fmt.Errorf("%d goals; the limit is %d", len(goals), MaxGoals)
	}
	for _, g := range goals {
		inRange := g.At.Within(level.MaxCoordinateM) && g.RadiusM >= 0 && g.RadiusM <= level.MaxCoordinateM
		if !inRange || g.Weight < 0 || g.Weight > MaxGoalWeight {
			return fmt.Errorf("the goal %+v must be within %v m, with a Weight from 0 to %d", g, level.MaxCoordinateM, MaxGoalWeight)
		}
	}
	return nil
}

// GoalsJSON returns the data of GoalsMessage. The goals must have passed CheckGoals.
func GoalsJSON(goals []Goal) []byte {
	sent := make([]goalJSON, len(goals))
	for i, g := range goals {
		sent[i] = goalJSON{pointOf(g.At), g.RadiusM, g.Weight}
	}
	return encode(sent)
}

// ParseGoals reads and checks the data of GoalsMessage.
func ParseGoals(data []byte) (goals []Goal, err error) {
	var sent []goalJSON
	if err := json.Unmarshal(data, &sent); err != nil {
		return nil, err
	}
	for _, g := range sent {
		goals = append(goals, Goal{g.At.vec(), g.RadiusM, g.Weight})
	}
	if err := CheckGoals(goals); err != nil {
		return nil, err
	}
	return goals, nil
}

// PickGoal returns one of some goals by their weights, or nil if there are none. The same lot picks the same goal.
func PickGoal(goals []Goal, lot uint64) *Goal {
	if len(goals) == 0 {
		return nil
	}
	total := 0
	for _, g := range goals {
		total += max(g.Weight, 1)
	}
	left := int(lot % uint64(total))
	at := 0
	for left >= max(goals[at].Weight, 1) {
		left -= max(goals[at].Weight, 1)
		at++
	}
	return &goals[at]
}
