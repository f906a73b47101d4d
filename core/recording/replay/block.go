package replay

import (
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/recording/internal/columns"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

// finishBlock adds the annotations and the initial state to the tables that w has, and returns the block.
func finishBlock(w *columns.Writer, annotations, state []TimedAnnotation) []byte {
	return w.Finish(buildAnnotations(w.Builder(), annotations), buildAnnotations(w.Builder(), state))
}

func buildAnnotations(b *flatbuffers.Builder, annotations []TimedAnnotation) flatbuffers.UOffsetT {
	tables := make([]flatbuffers.UOffsetT, len(annotations))
	for i, n := range annotations {
		name := b.CreateString(n.Name)
		data := b.CreateByteVector(n.Data)
		schema.ReplayAnnotationStart(b)
		schema.ReplayAnnotationAddTick(b, uint32(n.Tick))
		schema.ReplayAnnotationAddKind(b, schema.ReplayAnnotationKind(n.Kind))
		schema.ReplayAnnotationAddPlayer(b, uint32(n.Player))
		schema.ReplayAnnotationAddTeam(b, byte(n.Team))
		schema.ReplayAnnotationAddName(b, name)
		schema.ReplayAnnotationAddData(b, data)
		schema.ReplayAnnotationAddAmount(b, int32(n.Amount))
		tables[i] = schema.ReplayAnnotationEnd(b)
	}
	return b.CreateVectorOfTables(tables)
}

// readAnnotations skips any of a kind that this build does not know.
func readAnnotations(b *columns.Block, count, limit int, get func(*schema.ReplayAnnotation, int) bool) (annotations []TimedAnnotation) {
	var t schema.ReplayAnnotation
	for i, total := 0, 0; i < count && b.Within("annotations", count, limit); i++ {
		get(&t, i)
		total += len(t.DataBytes())
		if !b.Within("bytes of a name", len(t.Name()), MaxNameBytes) || !b.Within("bytes in an annotation", len(t.DataBytes()), MaxDataBytes) ||
			!b.Within("bytes of annotations", total, maxBlockBytes) {
			break
		}
		n := Annotation{AnnotationKind(t.Kind()), sim.ID(t.Player()), sim.Team(t.Team()), string(t.Name()), slices.Clone(t.DataBytes()), int(t.Amount())}
		if n.valid() {
			annotations = append(annotations, TimedAnnotation{int(t.Tick()), n})
		}
	}
	return annotations
}
