package gdext

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/gdext/internal/godot"
	"github.com/salient-net/salient/gdext/internal/link"
)

// A fieldRow is a game's state of one player, one entity or the match.
type fieldRow struct {
	id sim.ID
	// audience is the narrowest whose fields this client is told.
	audience decl.Audience
	words    []uint32
}

// A fieldTable packs rows for client/field_table.gd, which asks for them at most once a frame. The slices are reused.
type fieldTable struct {
	rows  []fieldRow
	ids   []int64
	bytes []byte
}

// pack empties the table, and returns its ids in rising order and a row of bytes for each. All rows have one length: a
// word with the audience, and then the state.
func (t *fieldTable) pack() godot.Array {
	slices.SortFunc(t.rows, func(a, b fieldRow) int { return cmp.Compare(a.id, b.id) })
	words := 0
	for _, row := range t.rows {
		words = max(words, len(row.words))
	}
	t.ids = t.ids[:0]
	t.bytes = t.bytes[:0]
	for _, row := range t.rows {
		t.ids = append(t.ids, int64(row.id))
		t.bytes = binary.LittleEndian.AppendUint32(t.bytes, uint32(row.audience))
		t.bytes = appendWords(t.bytes, row.words)
		t.bytes = append(t.bytes, make([]byte, 4*(words-len(row.words)))...)
	}
	t.rows = t.rows[:0]
	return godot.Array{t.ids, t.bytes}
}

func appendWords(bytes []byte, words []uint32) []byte {
	for _, word := range words {
		bytes = binary.LittleEndian.AppendUint32(bytes, word)
	}
	return bytes
}

// audienceOf returns the narrowest audience whose fields a frame has, for what belongs to a player and a team.
func audienceOf(f *link.Frame, owner sim.ID, team sim.Team) decl.Audience {
	switch {
	case f.Recorded != 0:
		return f.Recorded
	case owner == f.ID:
		return decl.Owner
	case team.Allied(f.Local.Team):
		return decl.Team
	default:
		return decl.Shown
	}
}

// lastSeenFields has, by slot, each player's state as it was when they were last in view. It grows as needed.
type lastSeenFields []fieldRow

func (l *lastSeenFields) update(f *link.Frame) {
	if f.Local.Present() {
		l.keep(f, f.ID, &f.Local)
	}
	for i := range f.Others {
		l.keep(f, f.Others[i].ID, &f.Others[i].State)
	}
}

func (l *lastSeenFields) keep(f *link.Frame, id sim.ID, p *sim.Player) {
	for len(*l) <= id.Slot() {
		*l = append(*l, fieldRow{})
	}
	row := &(*l)[id.Slot()]
	*row = fieldRow{id, audienceOf(f, id, p.Team), append(row.words[:0], p.Words[:f.Declaration.Player.Words()]...)}
}

// playerFields returns the table of all who have been in view, the local player too. A local player who is no one, as
// outside a match, has a row of zeros.
func (c *salientLink) playerFields() godot.Array {
	f, t := c.frame, &c.fields
	if !f.Local.Present() {
		t.rows = append(t.rows, fieldRow{f.ID, decl.Owner, f.Local.Words[:c.declared().Player.Words()]})
	}
	for _, row := range c.lastSeen {
		if row.id != 0 {
			t.rows = append(t.rows, row)
		}
	}
	return t.pack()
}

// entityFields returns the table of the entities that have state, with those that have gone in this frame.
func (c *salientLink) entityFields() godot.Array {
	f, t := c.frame, &c.fields
	for _, entities := range [...][]sim.Entity{f.Entities, c.entities.departed} {
		for i := range entities {
			e := &entities[i]
			if words := c.declared().Kinds[e.Kind].State.Words(); words > 0 {
				t.rows = append(t.rows, fieldRow{e.ID, audienceOf(f, e.Owner, e.Team), e.Words[:words]})
			}
		}
	}
	return t.pack()
}

// matchFields returns a table of one row, with the id zero.
func (c *salientLink) matchFields() godot.Array {
	c.fields.rows = append(c.fields.rows, fieldRow{0, decl.Shown, c.frame.Words[:]})
	return c.fields.pack()
}
