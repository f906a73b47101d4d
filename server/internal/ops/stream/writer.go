package stream

import (
	"cmp"
	"slices"
	"time"

	"github.com/salient-net/salient/server/internal/match/evidence"
)

// run is the writer's goroutine.
func (s *Stream) run() {
	defer close(s.done)
	upkeep := time.NewTicker(upkeepInterval)
	defer upkeep.Stop()
	batch := make([]queued, 0, 256)
	for stopping := false; !stopping; {
		select {
		case <-s.stop:
			stopping = true
		case <-upkeep.C:
		case <-s.wake:
			time.Sleep(batchDelay)
		}
		batch = s.take(batch)
		s.write(s.number(batch))
	}
	if s.files != nil {
		s.files.close()
	}
}

// take returns the queued events, and gives the queue a used batch to fill next.
func (s *Stream) take(used []queued) []queued {
	clear(used)
	s.queueMu.Lock()
	batch, overflow := s.queue, s.overflow
	s.queue = used[:0]
	s.overflow = 0
	s.queueMu.Unlock()
	if overflow > 0 {
		notice := batch[len(batch)-1]
		notice.event = evidence.Event{Kind: evidence.Server, Action: "lost", Details: map[string]any{"events": overflow}}
		batch = append(batch, notice)
		s.mu.Lock()
		s.counters.Lost += uint64(overflow)
		s.mu.Unlock()
	}
	return batch
}

// number makes the next records of a batch.
func (s *Stream) number(batch []queued) []Record {
	records := make([]Record, len(batch))
	for i, q := range batch {
		r := Record{Cursor: s.next + uint64(i), Time: q.at.UTC().Truncate(time.Millisecond), Tick: q.tick, Event: q.event}
		if m := q.match; m != nil {
			if m.number == 0 {
				m.number = r.Cursor
			}
			r.Match = m.number
			if m.replay != nil && q.tick > 0 {
				r.Replay = m.replay()
			}
		}
		records[i] = r
	}
	return records
}

// write saves some records and then shows them to readers, so that a crash takes back no cursor that was read.
func (s *Stream) write(records []Record) {
	waiting := slices.Concat(s.recent[len(s.recent)-s.unsaved:], records)
	saved, err := s.save(waiting, s.next-uint64(s.unsaved))
	if failing := err != nil; failing && !s.counters.Failing {
		s.log.Error("the evidence cannot be saved, and waits in memory", "error", err)
	} else if !failing && s.counters.Failing {
		s.log.Info("the evidence is being saved again")
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.recent = append(s.recent, records...)
	s.recent = s.recent[max(len(s.recent)-recentRecords, 0):]
	if maxAge := s.limits.Load().MaxAge; maxAge > 0 {
		for len(s.recent) > 0 && time.Since(s.recent[0].Time) > maxAge {
			s.recent = s.recent[1:]
		}
	}
	s.unsaved = min(len(waiting)-saved, len(s.recent))
	s.counters.Lost += uint64(len(waiting) - saved - s.unsaved)
	s.counters.Failing = err != nil
	for i := range records {
		s.counters.Events[records[i].Kind]++
	}
	if len(records) > 0 {
		s.next += uint64(len(records))
		close(s.grown)
		s.grown = make(chan struct{})
	}
}

// save takes the records from the cursor first on, and returns how many need not be tried again. Old files expire
// whether or not new ones are written.
func (s *Stream) save(records []Record, first uint64) (saved int, err error) {
	limits, now := *s.limits.Load(), time.Now()
	saved = len(records)
	if s.files == nil {
		return saved, nil
	}
	if limits.MaxBytes > 0 {
		saved, err = s.files.append(records, limits, now)
	}
	return saved, cmp.Or(err, s.files.prune(limits, now, first+uint64(saved)))
}
