package webhook

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/ops/stream"
)

const (
	// maxLines is how many events may wait for one webhook.
	maxLines = 1000
	// maxContentBytes is Discord's limit of 2,000 characters, none of which is less than a byte.
	maxContentBytes = 2000
	maxLineBytes    = 1400
	// In a code block, Discord shows text as it is: no markup, link, emoji or mention.
	fence = "```"
	// suppressEmbeds is the flag of a message whose links get no preview.
	suppressEmbeds = 1 << 2
)

// A backlog holds the lines that a webhook has yet to post.
type backlog struct {
	lines  []line
	byKind map[evidence.Kind]int
	// leftOut counts the events that were dropped since the last post.
	leftOut int
}

type line struct {
	kind evidence.Kind
	text string
}

func (b *backlog) isEmpty() bool { return len(b.lines) == 0 }

// add queues a record, and returns how many it has dropped for it. A full backlog drops the oldest of its commonest
// kind, so that a flood of chat costs no ban.
func (b *backlog) add(record stream.Record) (dropped int) {
	if b.byKind == nil {
		b.byKind = map[evidence.Kind]int{}
	}
	b.lines = append(b.lines, line{record.Kind, asCode(record.String())})
	b.byKind[record.Kind]++
	if len(b.lines) <= maxLines {
		return 0
	}
	commonest := slices.MaxFunc(evidence.Kinds, func(x, y evidence.Kind) int { return b.byKind[x] - b.byKind[y] })
	oldest := slices.IndexFunc(b.lines, func(l line) bool { return l.kind == commonest })
	b.lines = slices.Delete(b.lines, oldest, oldest+1)
	b.byKind[commonest]--
	b.leftOut++
	return 1
}

// asCode returns a line that cannot end a code block, and fits a message.
func asCode(text string) string {
	text = strings.ReplaceAll(text, "`", `\x60`)
	if len(text) > maxLineBytes {
		text = strings.ToValidUTF8(text[:maxLineBytes], "") + "…"
	}
	return text + "\n"
}

// message returns the body of a post of the oldest lines, and how many it holds.
func (b *backlog) message(title string) (body []byte, lines int) {
	content := fence + "\n" + asCode(fmt.Sprintf("%.64q", title))
	if b.leftOut > 0 {
		content += fmt.Sprintf("(%d events were left out, as this webhook fell behind)\n", b.leftOut)
	}
	for _, l := range b.lines {
		if lines > 0 && len(content)+len(l.text)+len(fence) > maxContentBytes {
			break
		}
		content += l.text
		lines++
	}
	body, _ = json.Marshal(map[string]any{ // text and numbers never fail
		"content": content + fence, "flags": suppressEmbeds, "allowed_mentions": map[string]any{"parse": []string{}},
	})
	return body, lines
}

// remove forgets the lines of a message.
func (b *backlog) remove(lines int) {
	for _, l := range b.lines[:lines] {
		b.byKind[l.kind]--
	}
	b.lines = slices.Delete(b.lines, 0, lines)
	b.leftOut = 0
}
