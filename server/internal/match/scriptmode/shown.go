package scriptmode

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/common/ratelimit"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/server/mode"
)

const (
	// maxPages is how many messages all shown variables may take, and maxPagesEach how many one may.
	maxPages     = 24
	maxPagesEach = 8
	// showTicks is how often the variables are compared with what the clients have.
	showTicks = 6
	// Changes beyond this rate wait, and only the latest is sent.
	shownBytesPerSecond, burstShownBytes = 2 << 10, 32 << 10
)

var errNoPages = fmt.Errorf("it takes more than %d KiB, or all shown variables take more than %d", maxPagesEach, maxPages)

// shown is what clients are told of a script: the variables in its SHOWN, and its signals.
type shown struct {
	variables []shownVariable
	// pages is indexed by the number in a message's name.
	pages []page
	// next is the page whose turn it is, when there is no room for all that have changed.
	next  int
	bytes ratelimit.Limiter
	// stale is set if the script has run since the variables were last written, at the age writtenAt.
	stale     bool
	writtenAt uint32
	// drafts are the pages of the variable that is being written.
	drafts [maxPagesEach][]byte

	// signalHeads has the start of the message of each of the script's signals, or nil if it stays on the server.
	signalHeads [][]byte
	// signals are the messages that wait for the end of the tick, so that they follow its variables.
	signals [][]byte
}

type shownVariable struct {
	script.Variable
	// head is the start of its messages, up to the value.
	head []byte
	// pages are the numbers of its messages, rising.
	pages []int
}

// A page is one published message: a variable, or a run of the entries of a large one.
type page struct {
	name         string
	wanted, sent []byte
}

// unusedPage is the content of a page that its variable no longer needs.
const unusedPage = "{}"

func newShown(s *source) shown {
	head := func(member string) []byte {
		return append(appendField([]byte{'{'}, "name", s.script.Name+"."+member), `"value":`...)
	}
	result := shown{bytes: ratelimit.New(shownBytesPerSecond, burstShownBytes), stale: true}
	for _, v := range slices.Concat(s.script.State(), s.script.Exports()) {
		if slices.Contains(s.traits.Shown, v.Name) {
			result.variables = append(result.variables, shownVariable{Variable: v, head: head(v.Name)})
		}
	}
	for _, signal := range s.script.Signals() {
		var data []byte
		if !slices.Contains(s.traits.ServerOnly, signal.Name) {
			data = head(signal.Name)
		}
		result.signalHeads = append(result.signalHeads, data)
	}
	return result
}

// emit takes a signal of the script.
func (r *runner) emit(index int, args []script.Value) {
	head, signal := r.shown.signalHeads[index], &r.script.Signals()[index]
	if head == nil {
		return
	}
	data := append(append(r.post.buffer[:0], head...), '[')
	var err error
	for i := 0; i < len(args) && err == nil; i++ {
		if i > 0 {
			data = append(data, ',')
		}
		var t *script.Type
		if i < len(signal.Params) {
			t = signal.Params[i].Type
		}
		data, err = r.appendTyped(data, args[i], t, 0)
	}
	data = append(data, "]}"...)
	r.post.buffer = data
	r.caller.machine.Spend(int64(signalSteps + 4*len(data)))
	switch {
	case err == nil && len(data) > wire.MaxGameBytes:
		err = errTooLarge
		fallthrough
	case err != nil:
		r.caller.complain(signal.Name, "is not sent to clients: %v", err)
	case r.mayPost(scripted.Audience{}, len(match.SignalMessage)+len(data)):
		r.shown.signals = append(r.shown.signals, bytes.Clone(data))
	}
}

// signalSteps is what sending a signal costs, beside its bytes.
const signalSteps = 200

// show sends what has changed of the variables, if that is due, and then the signals. With last set, there may be no
// later chance, so nothing waits.
func (r *runner) show(last bool) {
	s, age := &r.shown, r.match.Frame.Age
	if s.stale && (last || len(s.signals) > 0 || len(s.pages) == 0 || age-s.writtenAt >= showTicks) {
		s.stale = false
		s.writtenAt = age
		for i := range s.variables {
			r.write(&s.variables[i])
		}
	}
	for range s.pages {
		if p := &s.pages[s.next]; !bytes.Equal(p.wanted, p.sent) {
			if !s.bytes.AllowN(r.caller.log.now, wire.NoteOverheadBytes+len(p.name)+len(p.wanted)) && !last {
				break
			}
			p.sent = append(p.sent[:0], p.wanted...)
			r.match.Publish(p.name, p.wanted)
		}
		s.next = (s.next + 1) % len(s.pages)
	}
	for _, data := range s.signals {
		r.match.Send(mode.Audience{}, match.SignalMessage, data)
	}
	s.signals = nil
}

// write brings the pages of a variable up to date. If its value cannot be sent, clients keep the last that could.
func (r *runner) write(v *shownVariable) {
	s := &r.shown
	value, _ := r.caller.instance.Get(v.Name)
	count, err := r.draft(v, value)
	if err == nil && len(s.pages)+count-len(v.pages) > maxPages {
		err = errNoPages
	}
	if err != nil {
		r.caller.complain(v.Name, "is not shown to clients: %v", err)
		return
	}
	for len(v.pages) < count {
		v.pages = append(v.pages, len(s.pages))
		s.pages = append(s.pages, page{name: match.ShownMessage(len(s.pages))})
	}
	for i, number := range v.pages {
		p := &s.pages[number]
		if i < count {
			p.wanted = append(p.wanted[:0], s.drafts[i]...)
		} else {
			p.wanted = append(p.wanted[:0], unusedPage...)
		}
	}
}

// draft writes a value into the drafts, and returns how many it takes. A collection is divided between its entries, so
// that each page can be read alone.
func (r *runner) draft(v *shownVariable, value script.Value) (count int, err error) {
	drafts := &r.shown.drafts
	if !isCollection(value) {
		drafts[0], err = r.appendTyped(append(drafts[0][:0], v.head...), value, v.Type, 0)
		drafts[0] = append(drafts[0], '}')
		if err == nil && len(drafts[0]) > wire.MaxGameBytes {
			err = errTooLarge
		}
		return 1, err
	}
	w := pageWriter{runner: r, head: v.head, collection: value.Type()}
	w.open()
	if value.Kind() == script.KindDictionary {
		for key, item := range value.Table().All {
			if err := w.add(key, item); err != nil {
				return 0, err
			}
		}
	} else {
		for _, item := range value.Items() {
			if err := w.add(script.Value{}, item); err != nil {
				return 0, err
			}
		}
	}
	w.close()
	return w.count, nil
}

// A pageWriter divides the entries of one collection between the drafts.
type pageWriter struct {
	*runner
	head       []byte
	collection *script.Type
	// count is how many drafts are closed, and entries how many the open one has.
	count, entries int
}

func (w *pageWriter) open() {
	draft := &w.shown.drafts[w.count]
	*draft = openCollection(append((*draft)[:0], w.head...), w.collection)
	w.entries = 0
}

func (w *pageWriter) close() {
	draft := &w.shown.drafts[w.count]
	*draft = append(closeCollection(*draft, w.collection), '}')
	w.count++
}

func (w *pageWriter) add(key, item script.Value) error {
	const closingBytes = len("]}}")
	draft := &w.shown.drafts[w.count]
	before := len(*draft)
	data, err := w.appendEntry(*draft, w.collection, key, item, 1)
	*draft = data
	if err == nil && len(data)+closingBytes > wire.MaxGameBytes {
		err = errTooLarge
	}
	switch {
	case !errors.Is(err, errTooLarge) || w.entries == 0:
		w.entries++
		return err
	case w.count+1 == maxPagesEach:
		return errNoPages
	}
	*draft = data[:before]
	w.close()
	w.open()
	return w.add(key, item)
}
