package messaging

import (
	"slices"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// Limits on the bytes queued for one client: from the game's code, and other players' chat and messages.
	maxWaitingGameBytes      = 64 << 10
	maxWaitingChatBytes      = 32 << 10
	maxWaitingToPlayersBytes = 8 << 10

	// Notes may use 1/budgetParts of a client's credit, ahead of the snapshot. They get at least minShareBytes, so that
	// they do not starve when there is no credit.
	budgetParts   = 4
	minShareBytes = 32
	// batchOverheadBytes is the size of an empty batch of notes, headers included.
	batchOverheadBytes = budget.DatagramOverheadBytes + wire.NotesOverheadBytes
	// maxShareBytes caps the credit that notes can accumulate. It is enough for the largest note.
	maxShareBytes = batchOverheadBytes + wire.NoteOverheadBytes + wire.MaxLabelBytes + wire.MaxGameBytes
	// gamesPerReceipt is how many of a client's game messages, or of those to players, must be unacknowledged before a
	// batch is sent only to acknowledge them.
	gamesPerReceipt = 8
)

// An outbox holds the notes that wait for one client.
type outbox struct {
	// waiting shares each note with the other clients that are to get it.
	waiting                              []*wire.Note
	chatBytes, gameBytes, toPlayersBytes int
	// missed counts the notes of players dropped for lack of room since the last batch.
	missed uint32
	// shareBytes is the credit that notes have accumulated from the client's budget.
	shareBytes int
}

// backlog returns the count of waiting bytes that a note belongs to, and its limit.
func (o *outbox) backlog(note *wire.Note) (waitingBytes *int, limit int) {
	if note.Audience() != 0 {
		return &o.toPlayersBytes, maxWaitingToPlayersBytes
	}
	if note.From != 0 {
		return &o.chatBytes, maxWaitingChatBytes
	}
	return &o.gameBytes, maxWaitingGameBytes
}

// add queues a note, and reports whether there was room.
func (o *outbox) add(note *wire.Note) bool {
	waitingBytes, limit := o.backlog(note)
	if *waitingBytes+note.Bytes() > limit {
		return false
	}
	*waitingBytes += note.Bytes()
	const usualNotes = 16 // room for these from the start keeps a steady tick from allocating
	o.waiting = append(slices.Grow(o.waiting, usualNotes-min(len(o.waiting), usualNotes)), note)
	return true
}

// SendWaiting sends a player as many notes as their share of the budget allows. Call it once in each snapshot interval,
// before the snapshot, which would otherwise leave nothing.
func (h *Hub) SendWaiting(c *roster.Client) {
	if c.Stage != roster.Playing {
		return
	}
	box := h.mailboxes.Of(c)
	share := max(c.Budget.CreditBytes()/budgetParts, minShareBytes)
	box.outbox.shareBytes = min(box.outbox.shareBytes+share, maxShareBytes)
	h.sendBatch(c, box)
}

// Flush sends all that waits for anyone, whatever their budget. It is for the end of a match.
func (h *Hub) Flush() {
	for _, c := range h.config.Roster.Connected() {
		box := h.mailboxes.Of(c)
		for len(box.outbox.waiting) > 0 {
			box.outbox.shareBytes = maxShareBytes
			h.sendBatch(c, box)
		}
	}
}

// sendBatch sends the notes that fit the accumulated credit, and acknowledges the client's own delivered notes.
func (h *Hub) sendBatch(c *roster.Client, box *mailbox) {
	out, batch := &box.outbox, &h.batch
	*batch = wire.Notes{
		Notes: batch.Notes[:0], Missed: out.missed,
		ChatsTaken: uint8(box.chat.taken), GamesTaken: uint8(box.game.taken), ToPlayersTaken: uint8(box.toPlayers.taken),
	}
	left := out.shareBytes - batchOverheadBytes
	for _, note := range out.waiting {
		if note.Bytes() > left {
			break
		}
		waitingBytes, _ := out.backlog(note)
		*waitingBytes -= note.Bytes()
		left -= note.Bytes()
		batch.Notes = append(batch.Notes, *note)
	}
	// No batch is sent only to acknowledge while a large note waits, or such batches could use up the credit that the
	// note needs.
	receiptDue := len(out.waiting) == 0 && left >= 0 && (box.chat.taken > 0 || max(box.game.taken, box.toPlayers.taken) >= gamesPerReceipt)
	if len(batch.Notes) == 0 && !receiptDue {
		return
	}
	out.waiting = slices.Delete(out.waiting, 0, len(batch.Notes))
	out.missed = 0
	out.shareBytes = left
	box.chat.taken = 0
	box.game.taken = 0
	box.toPlayers.taken = 0
	c.Send(batch)
}
