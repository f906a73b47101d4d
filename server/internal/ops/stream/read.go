package stream

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/salient-net/salient/server/internal/match/evidence"
)

// Limits of a Query.
const (
	DefaultLimit = 100
	MaxLimit     = 1000
	MaxWait      = 25 * time.Second
)

// A Query chooses records.
type Query struct {
	// After is the cursor to go on from: the Next of the last Page, or zero for the oldest that is kept.
	After uint64
	// Last asks for the newest records that match, in place of the first ones.
	Last bool
	// Limit is the most records to return, or zero for DefaultLimit.
	Limit int
	// Kinds and Identity, if set, keep only such records. The identity may be the player's or the target's.
	Kinds    []evidence.Kind
	Identity string
	// Wait is how long to wait for a record if there is none yet.
	Wait time.Duration
}

// A Page is the answer to a Query, oldest first.
type Page struct {
	Records []Record `json:"events"`
	Next    uint64   `json:"next"`
	// Missed is set if records that followed the query's cursor have been deleted or were never saved, or the stream has
	// started anew.
	Missed bool `json:"missed"`
}

// ParseKinds reads the names of kinds.
func ParseKinds(names []string) ([]evidence.Kind, error) {
	var kinds []evidence.Kind
	for _, name := range names {
		kind := evidence.Kind(strings.ToLower(strings.TrimSpace(name)))
		if !slices.Contains(evidence.Kinds, kind) {
			return nil, fmt.Errorf("%.32q is not a kind of event; those are %s", name, strings.Trim(fmt.Sprint(evidence.Kinds), "[]"))
		}
		kinds = append(kinds, kind)
	}
	return kinds, nil
}

func (q *Query) matches(r *Record) bool {
	isOfKind := len(q.Kinds) == 0 || slices.Contains(q.Kinds, r.Kind)
	return r.Cursor > q.After && isOfKind && (q.Identity == "" || r.Player.Identity == q.Identity || r.Target.Identity == q.Identity)
}

// lineFilter returns a quick test that every line of a matching record passes, so that most need not be parsed.
func (q *Query) lineFilter() func(line []byte) bool {
	var kinds [][]byte
	for _, kind := range q.Kinds {
		kinds = append(kinds, []byte(`"kind":"`+kind+`"`))
	}
	identity := []byte(q.Identity)
	return func(line []byte) bool {
		has := func(text []byte) bool { return bytes.Contains(line, text) }
		return (kinds == nil || slices.ContainsFunc(kinds, has)) && has(identity)
	}
}

// Newest returns the cursor of the newest record, from which a reader gets only what is yet to come.
func (s *Stream) Newest() uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.next - 1
}

// Read returns the records that a query chooses.
func (s *Stream) Read(ctx context.Context, q Query) (Page, error) {
	q.Limit = cmp.Or(q.Limit, DefaultLimit)
	switch {
	case q.Limit < 1 || q.Limit > MaxLimit:
		return Page{}, fmt.Errorf("the limit is %d, and must be from 1 to %d", q.Limit, MaxLimit)
	case q.Wait < 0 || q.Wait > MaxWait:
		return Page{}, fmt.Errorf("the wait is %v, and must be from 0s to %v", q.Wait, MaxWait)
	}
	deadline := time.After(q.Wait)
	for {
		s.mu.Lock()
		recent, newest := s.recent, s.next-1
		grown := s.grown
		s.mu.Unlock()
		page, err := s.search(ctx, q, recent, newest)
		if err != nil || len(page.Records) > 0 || page.Missed || q.Wait == 0 {
			return page, err
		}
		q.After = page.Next
		select {
		case <-grown:
		case <-deadline:
			return page, nil
		case <-s.done:
			q.Wait = 0
		case <-ctx.Done():
			return page, ctx.Err()
		}
	}
}

// search looks through the disk and the recent records, which end at the cursor newest.
func (s *Stream) search(ctx context.Context, q Query, recent []Record, newest uint64) (Page, error) {
	page := Page{Records: []Record{}, Next: newest}
	firstRecent := newest + 1 - uint64(len(recent))
	var segments []segment
	if s.files != nil && (q.After+1 < firstRecent || q.After > newest) {
		segments = s.files.list()
	}
	oldest := firstRecent
	if len(segments) > 0 {
		oldest = min(oldest, segments[0].first)
	}
	if q.After > newest {
		page.Missed = true
		q.After = 0
	}
	page.Missed = page.Missed || q.After != 0 && q.After+1 < oldest

	// The sources are the files that may have older records than the memory, and then the memory.
	var sources []func() ([]Record, error)
	for i, file := range segments {
		if file.first < firstRecent && (i+1 == len(segments) || segments[i+1].first > q.After+1) {
			sources = append(sources, func() ([]Record, error) { return s.readBefore(ctx, file, &q, firstRecent) })
		}
	}
	sources = append(sources, func() ([]Record, error) { return recent[max(q.After+1, firstRecent)-firstRecent:], nil })
	if q.Last {
		slices.Reverse(sources)
	}
	for _, source := range sources {
		records, err := source()
		if err != nil {
			return Page{}, err
		}
		if page.add(&q, records) {
			break
		}
	}
	if q.Last {
		slices.Reverse(page.Records)
	} else if len(page.Records) == q.Limit {
		page.Next = page.Records[q.Limit-1].Cursor
	}
	page.Missed = page.Missed || q.After != 0 && hasGap(segments, firstRecent, q.After+1, page.Next)
	return page, nil
}

// hasGap reports whether any record from one cursor to another left the memory between two files, or after the last.
func hasGap(segments []segment, firstRecent, from, to uint64) bool {
	for i, file := range segments {
		following := firstRecent
		if i+1 < len(segments) {
			following = min(following, segments[i+1].first)
		}
		if file.end != 0 && max(file.end, from) < min(following, to+1) {
			return true
		}
	}
	return false
}

// add takes the matching records, newest first if the query is for the last, and reports whether the page is full.
func (p *Page) add(q *Query, records []Record) bool {
	for i := 0; i < len(records) && len(p.Records) < q.Limit; i++ {
		r := &records[i]
		if q.Last {
			r = &records[len(records)-1-i]
		}
		if q.matches(r) {
			p.Records = append(p.Records, *r)
		}
	}
	return len(p.Records) == q.Limit
}

// readBefore reads the records of a file that come before a cursor. Readers take turns, which bounds their memory and
// leaves the other cores to the match.
func (s *Stream) readBefore(ctx context.Context, file segment, q *Query, cursor uint64) ([]Record, error) {
	select {
	case s.scanning <- struct{}{}:
		defer func() { <-s.scanning }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	records, err := s.files.read(file, q.lineFilter())
	return slices.DeleteFunc(records, func(r Record) bool { return r.Cursor >= cursor }), err
}
