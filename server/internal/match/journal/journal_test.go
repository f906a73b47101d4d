package journal_test

import (
	"testing"

	"github.com/salient-net/salient/server/internal/match/journal"
	"github.com/salient-net/salient/server/internal/match/matchtest"
)

func TestAnEntryIsRecordedOnceAndOnlyInItsOwnMatch(t *testing.T) {
	f := matchtest.New(t)
	f.Journal.Add(journal.Entry{Kind: journal.Left})
	f.Journal.Begin(f.World, f.History.Newest(), journal.Match{})
	f.Journal.Add(journal.Entry{Kind: journal.Began})
	f.Step()
	f.Step()
	if len(f.Entries) != 1 || f.Entries[0].Kind != journal.Began {
		t.Errorf("%+v", f.Entries)
	}
}
