package wire

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

func protocolPage(t *testing.T) string {
	page, err := os.ReadFile("../../../docs/reference/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(page), "\r", "")
}

// requireRows checks how each row starts in the table with a heading. The rest of a row is prose.
func requireRows[E interface {
	~uint8
	fmt.Stringer
}](t *testing.T, heading string, values map[E]string, more func(E) string) {
	t.Helper()
	var want []string
	for _, value := range slices.Sorted(maps.Keys(values))[1:] {
		want = append(want, fmt.Sprintf("| %d | `%v` |%s", uint8(value), value, more(value)))
	}
	_, table, _ := strings.Cut(protocolPage(t), "\n| value | "+heading+" |")
	table, _, _ = strings.Cut(table, "\n\n")
	if rows := strings.Split(table, "\n"); len(rows) < 2 || !slices.EqualFunc(rows[2:], want, strings.HasPrefix) {
		t.Errorf("in docs/reference/protocol.md, the rows for each %s should start:\n%s", heading, strings.Join(want, "\n"))
	}
}

func nothingMore[E any](E) string { return "" }

func TestTheProtocolPageListsEveryKindAndReason(t *testing.T) {
	requireRows(t, "message", schema.EnumNamesKind, func(kind schema.Kind) string {
		m, from := FromClient().byKind[kind], "client"
		if down := FromServer().byKind[kind]; m == nil {
			m, from = down, "server"
		} else if down != nil {
			from = "both"
		}
		_, channel := m.header()
		return fmt.Sprintf(" %s | %d |", from, channel)
	})
	requireRows(t, "reason", schema.EnumNamesReason, nothingMore)
	requireRows(t, "event", schema.EnumNamesEventKind, nothingMore)
	requireRows(t, "note", schema.EnumNamesNoteKind, nothingMore)
}

func TestTheProtocolPageShowsWhatTheEncoderWrites(t *testing.T) {
	walk := sim.Input{Forward: sim.MaxAxis, Yaw: 0x4000, ViewTime: sim.ViewTime{Age: 12}}
	shot := sim.Input{Buttons: sim.Fire, Forward: sim.MaxAxis, Yaw: 0x4005, ViewTime: sim.ViewTime{Age: 13, Span: 3, Known: 6, Blend: 128, ClaimedTarget: 2}}
	var e Encoder
	_, data := e.Encode(&Inputs{Tick: 1000, HasAck: true, Ack: 993, Inputs: []sim.Input{walk, shot}})
	for _, want := range []string{
		fmt.Sprintf("```\n% x\n```", data),
		fmt.Sprintf("`buttons` has %d bits", buttonBits),
		fmt.Sprintf("version %d of the protocol", Protocol),
	} {
		if !strings.Contains(protocolPage(t), want) {
			t.Errorf("docs/reference/protocol.md should have:\n%s", want)
		}
	}
}
