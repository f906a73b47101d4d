package play

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/salient-net/salient/tools/internal/design"
)

// watchInterval is how often the project's files are looked at. A change counts once it has lasted that long, as some
// editors write a file in steps.
const watchInterval = 150 * time.Millisecond

// A stage keeps the local server's game folder up to date with a design and the project's files.
type stage struct {
	Config
	folder folder
	design design.Design
	// written is the project's stamp at the last write, or "" if the design has changed since. seen is that of the last look.
	written, seen string
	nextLook      time.Time
}

func (s *stage) want(d design.Design) {
	s.design = d
	s.written = ""
}

// write reports the design's mistakes. If any is an error it writes nothing, and returns the first.
func (s *stage) write() error {
	s.written = s.design.Stamp()
	files, reports := s.design.ForPlay().Assemble(s.Game)
	for _, report := range reports {
		printReport(s.Print, report)
	}
	if err := reports.Err(); err != nil {
		return fmt.Errorf("the game has a mistake: %w", err)
	}
	lock := s.folder.lock("game")
	defer lock.Close()
	if err := lock.Lock(); err != nil {
		return err
	}
	return files.Write(s.folder.path(gameFolder))
}

// poll writes the folder if anything has changed. After a mistake the match goes on as it was.
func (s *stage) poll() {
	if time.Now().Before(s.nextLook) {
		return
	}
	before := s.seen
	s.seen = s.design.Stamp()
	s.nextLook = time.Now().Add(watchInterval)
	if s.seen != before || s.seen == s.written {
		return
	}
	if err := s.write(); err != nil {
		printReport(s.Print, design.Report{Level: design.Print, Text: "Salient: not reloaded, as " + err.Error()})
	}
}

func printReport(emit func(kind, text string), report design.Report) {
	text, _ := json.Marshal(report) // it has only text and a number
	emit("report", string(text))
}
