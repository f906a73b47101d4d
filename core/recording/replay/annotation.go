package replay

import (
	"github.com/salient-net/salient/core/common/names"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

// An AnnotationKind says what an annotation records.
type AnnotationKind uint8

// The kinds.
const (
	// Joined: Player, called Name, is in Team. Data is their cosmetics.
	Joined = AnnotationKind(schema.ReplayAnnotationKindJoined)
	// Left: Player is gone.
	Left = AnnotationKind(schema.ReplayAnnotationKindLeft)
	// Chat: Player, called Name, said Data to everyone. The server's own lines have no Player.
	Chat = AnnotationKind(schema.ReplayAnnotationKindChat)
	// Message: the mode sent everyone Data under a Name. A viewer that seeks gets the last of each Name.
	Message = AnnotationKind(schema.ReplayAnnotationKindMessage)
	// Score: Player got Amount points, beyond those that kills give.
	Score = AnnotationKind(schema.ReplayAnnotationKindScore)
	// Ended: Player or Team won, or no one did.
	Ended = AnnotationKind(schema.ReplayAnnotationKindEnded)
	// Began: the warm-up is over, and all scores are cleared.
	Began = AnnotationKind(schema.ReplayAnnotationKindBegan)
)

// Limits of an annotation. One that is over them is not recorded.
const (
	MaxNameBytes = names.MaxBytes
	MaxDataBytes = 4096
)

// An Annotation records something about a match that the simulation does not know, such as a name or a line of
// chat.
type Annotation struct {
	Kind   AnnotationKind
	Player sim.ID
	Team   sim.Team
	Name   string
	Data   []byte
	Amount int
}

// A TimedAnnotation is an annotation with its tick.
type TimedAnnotation struct {
	Tick int
	Annotation
}

func (n *Annotation) valid() bool {
	return n.Kind >= Joined && n.Kind <= Began && len(n.Name) <= MaxNameBytes && len(n.Data) <= MaxDataBytes &&
		n.Team <= sim.Solo && n.Player.Slot() < sim.MaxPlayers
}

// Text returns a Chat's line or a Joined's cosmetics, made safe to show.
func (n *Annotation) Text() string { return wire.Printable(string(n.Data)) }
