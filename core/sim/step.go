package sim

import (
	"fmt"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim/decl"
)

// A Step is what every hook can see and do. It is valid only during the call. Its queries are in query.go, and what it
// does to others is in effects.go.
type Step struct {
	// Random is the hook's source of chance. For a player it follows from the input's seed, so it is predicted.
	Random geom.Random

	w       *World
	scratch *scratch
	worker  int
	frame   *Frame
	space   *solid.Space
	// parallel says that other hooks run at the same time, and alone that there is no tick, as in World.Move.
	parallel, alone bool
	point           string
	// source is the player or the entity that the hook is for. What it does is credited to actor and team.
	source, actor ID
	team          Team
	origin        geom.Vec3
	// viewer is the player whose view time the queries rewind to, or nil. slot is where they are in the frame.
	viewer   *Player
	viewTime ViewTime
	slot     int
	// queued counts the effects so far, and depth how many effects in a row have led to this hook.
	queued int
	depth  uint8
	// weapon is one more than the index of the weapon that the hook fires, or zero.
	weapon uint8
}

// World returns the level, the rules and the declaration. A hook that runs on workers must not call those of its
// methods that take a Frame, nor Move or InTrigger.
func (s *Step) World() *World { return s.w }

// Rules returns the engine's rules, which the hook must not change.
func (s *Step) Rules() *rules.Rules { return &s.w.rules }

// Level returns the map.
func (s *Step) Level() *level.Level { return s.w.level }

// Value is World.Value.
func (s *Step) Value(index int) any { return s.w.game.Values[index] }

// Tick returns the number of the tick that is being simulated.
func (s *Step) Tick() Tick { return s.frame.Tick }

// Run counts the ticks that this world has simulated, and so differs each time that a tick is simulated again. It is
// for starting a count anew. The result of a hook must not depend on its value.
func (s *Step) Run() uint64 { return s.w.runs }

// ActFor makes the queries, effects and events that follow those of a player or an entity, and does nothing if that is
// gone. It is for a hook of damage, which starts by acting for the target.
func (s *Step) ActFor(id ID) {
	s.needSerial("ActFor")
	if p := s.frame.Player(id); p != nil {
		s.source, s.actor = id, id
		s.team, s.origin = p.Team, p.Feet
	} else if e := s.frame.Entity(id); e != nil {
		s.source, s.actor = id, e.Owner
		s.team, s.origin = e.Team, e.Position
	}
}

// Worker returns which of the world's workers runs the hook, from zero.
func (s *Step) Worker() int { return s.worker }

// OnWorkers reports whether the hook runs beside others, and so may touch only its own player.
func (s *Step) OnWorkers() bool { return s.parallel }

// OnServer reports whether this is the authoritative simulation, as in a replay's verification too, and not a client's
// prediction.
func (s *Step) OnServer() bool { return !s.frame.partial }

// Context returns the Step itself, also of a PlayerStep or an EntityStep, for code that serves them all.
func (s *Step) Context() *Step { return s }

// MatchWords returns the words that hold the game's state of the match. A hook on workers may only read them.
func (s *Step) MatchWords() *[decl.MatchWords]uint32 {
	if !s.parallel {
		return &s.frame.Words
	}
	if !s.scratch.matchCopied {
		s.scratch.matchCopied = true
		s.scratch.match = s.frame.Words
	}
	return &s.scratch.match
}

func (s *Step) needSerial(method string) {
	if s.parallel {
		panic(fmt.Sprintf("%s is not for a hook at %s, which runs on workers; use Near, or the point AfterWeapons", method, s.point))
	}
}

// FindPlayer returns a player to read or change, or nil. A prediction has only the local player exactly, and those
// beside them roughly. It is not for a hook on workers.
func (s *Step) FindPlayer(id ID) *Player {
	s.needSerial("FindPlayer")
	slot := s.frame.slotOf(id)
	if slot < 0 {
		return nil
	}
	s.guardPlayer(slot)
	return &s.frame.Players[slot]
}

// PreviousPlayer returns a player as they were when the last tick ended, or nil. The hook must not change them. Unlike
// FindPlayer, it is also for a hook on workers.
func (s *Step) PreviousPlayer(id ID) *Player {
	if s.alone {
		return nil
	}
	return s.w.previous.Player(id)
}

// DrawnWords returns, in a prediction, the game's state of a player whom the hook's player saw, as far as their client
// is told of it; or nil. It is for those whom a query has found, and FindPlayer does not. The hook must not change it.
func (s *Step) DrawnWords(id ID) *[decl.PlayerWords]uint32 {
	if s.viewer == nil {
		return nil
	}
	if scene := s.drawnScene(); scene != nil {
		for i, words := range scene.PlayerWords {
			if scene.Players[i].ID == id {
				return words
			}
		}
	}
	return nil
}

// FindEntity returns an entity, or nil. A prediction has only those near the player. The result of a hook on workers,
// and an entity of one of the engine's kinds, is a copy that is valid until the next call.
func (s *Step) FindEntity(id ID) *Entity {
	index := s.frame.indexOf(id)
	if index < 0 || s.frame.Entities[index].Kind == 0 {
		return nil
	}
	e := &s.frame.Entities[index]
	if s.parallel || s.w.kinds[e.Kind].Engine {
		s.scratch.entity = *e
		return &s.scratch.entity
	}
	s.guardEntity(index)
	return e
}

// Players returns the ids of those in the frame, living or dead, in slot order. The list is valid until the next call.
// It is not for a hook on workers.
func (s *Step) Players() []ID {
	s.needSerial("Players")
	ids := s.scratch.playerIDs[:0]
	for slot := range s.frame.Players {
		if s.frame.Players[slot].Present() {
			ids = append(ids, s.frame.ID(slot))
		}
	}
	s.scratch.playerIDs = ids
	return ids
}

// Entities returns the ids of the entities of a kind, in slot order. The list is valid until the next call.
func (s *Step) Entities(k EntityKind) []ID {
	ids := s.scratch.entityIDs[:0]
	for i := range s.frame.Entities {
		if e := &s.frame.Entities[i]; e.Kind == k && k != 0 {
			ids = append(ids, e.ID)
		}
	}
	s.scratch.entityIDs = ids
	return ids
}

// EntityCount returns the most entities that a query may have to test. In a prediction those are the ones near the
// player, and for a player's hook also those that the client drew.
func (s *Step) EntityCount() int {
	count := len(s.frame.Entities)
	if s.viewer == nil {
		return count
	}
	if scene := s.drawnScene(); scene != nil {
		count += len(scene.Entities)
	}
	return count
}

// An EntityStep is the Step of a hook for one entity. The hook may change the entity's Words, pose, Velocity, Owner,
// Team and Timer. A solid one carries and pushes players as it is moved, and stays where it was if it would crush one.
type EntityStep struct {
	Step
	*Entity
	// Attacker is who destroyed the entity, at the point Died, or zero.
	Attacker ID
}
