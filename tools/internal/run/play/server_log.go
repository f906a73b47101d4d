package play

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path"

	"github.com/salient-net/salient/core/gamefolder"
	"github.com/salient-net/salient/tools/internal/design"
)

// levels has the messages of the server's log that a designer is shown.
var levels = map[string]design.Level{
	"script print": design.Print, "script warning": design.Warning, "script error": design.Error, "reload error": design.Error,
}

// A serverLog passes on what the server logs about scripts.
type serverLog struct {
	// head is the log's first line, by which a restart of the server shows. offset is how much has been read.
	head   []byte
	offset int64
}

// A record is a line of the log.
type record struct {
	Msg, File, Text, Mode string
	Line                  int
	TickUs                float64 `json:"tick_us"`
}

// skip passes over what has been logged so far.
func (l *serverLog) skip(f folder) { l.follow(f, func(string, string) {}) }

// follow prints the whole lines that have been added since the last call.
func (l *serverLog) follow(f folder, emit func(kind, text string)) {
	file, err := os.Open(f.path(logFile))
	if err != nil { // the server is starting
		return
	}
	defer file.Close()
	// After an error, the next call reads what this one could not.
	head, _ := io.ReadAll(io.NewSectionReader(file, 0, int64(len(l.head))))
	if !bytes.Equal(head, l.head) {
		*l = serverLog{}
	}
	added, _ := io.ReadAll(io.NewSectionReader(file, l.offset, math.MaxInt32))
	for line := range bytes.Lines(added[:bytes.LastIndexByte(added, '\n')+1]) {
		if l.offset == 0 {
			l.head = line
		}
		l.offset += int64(len(line))
		var r record
		if json.Unmarshal(line, &r) == nil {
			r.print(emit)
		}
	}
}

func (r record) print(emit func(kind, text string)) {
	switch level, shown := levels[r.Msg]; {
	case r.Msg == "script time":
		emit("script_ms", fmt.Sprint(r.TickUs/1000))
	case r.Msg == "reloaded":
		printReport(emit, design.Report{Level: design.Print, Text: "Salient: reloaded; a new match of " + r.Mode + " begins"})
	case shown && path.Ext(r.File) == gamefolder.ScriptExtension:
		printReport(emit, design.Report{Level: level, File: design.Scheme + r.File, Line: r.Line, Text: r.Text})
	case shown: // The rules and the settings are not files of the project.
		printReport(emit, design.Report{Level: level, Text: r.Text})
	}
}
