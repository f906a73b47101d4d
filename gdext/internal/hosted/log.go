package hosted

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/salient-net/salient/core/transport/udp"
)

const (
	logFile, oldLogFile = "server.log", "server.old.log"
	// maxLogBytes is the size at which the log takes the old one's place.
	maxLogBytes = 4 << 20
	// failurePrefix starts the line in which a server says why it has ended.
	failurePrefix = "salient-server: "
)

// reportLevels has the messages of the log that a designer is shown, with the levels of the addon's client/reports.gd.
var reportLevels = map[string]string{
	"script print": "print", "script warning": "warning", "script error": "error",
	"this variable is not a setting, and is ignored": "warning",
}

// A serverLog keeps a server's log in its state folder, and finds the events in it.
type serverLog struct {
	emit   func(Event)
	folder string
	// file is nil if there is no folder, or it cannot be written.
	file *os.File
	size int64

	started Event
	failure string
}

// A record is a line of the log.
type record struct {
	Msg, Address, At, File, Text, Variable string
	Line                                   int
}

func (l *serverLog) open(folder string) (err error) {
	l.folder = folder
	if folder == "" {
		return nil
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	l.file, err = os.OpenFile(filepath.Join(folder, logFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	info, err := l.file.Stat()
	if err == nil {
		l.size = info.Size()
	}
	return err
}

func (l *serverLog) close() {
	if l.file != nil {
		l.file.Close()
	}
}

// keep ignores errors, as a full disk must not end the match.
func (l *serverLog) keep(line string) {
	if l.file != nil && l.size > maxLogBytes {
		l.close()
		_ = os.Rename(filepath.Join(l.folder, logFile), filepath.Join(l.folder, oldLogFile))
		_ = l.open(l.folder)
	}
	if l.file != nil && l.size <= maxLogBytes {
		written, _ := fmt.Fprintln(l.file, line)
		l.size += int64(written)
	}
}

func (l *serverLog) take(line string) {
	l.keep(line)
	if reason, ok := strings.CutPrefix(line, failurePrefix); ok {
		l.failure = reason
	}
	var r record
	if json.Unmarshal([]byte(line), &r) != nil {
		return
	}
	switch level := reportLevels[r.Msg]; {
	case r.Msg == "listening":
		l.started.Port = portOf(r.Address)
	case r.Msg == "relaying voice":
		l.started.VoicePort = portOf(r.At)
	case r.Msg == "server started":
		l.emit(l.started)
	case level != "":
		l.emit(Event{Kind: Report, Text: r.report(level)})
	}
}

func (r record) report(level string) string {
	report := map[string]any{"level": level, "text": r.Text, "line": r.Line}
	if r.File != "" {
		report["file"] = "res://" + r.File
	}
	if r.Variable != "" {
		report["text"] = "the hosted server has no setting " + settingOf(r.Variable)
	}
	text, _ := json.Marshal(report) // it has only text and a number
	return string(text)
}

func portOf(address string) int {
	parsed, _ := netip.ParseAddrPort(address)
	return int(parsed.Port())
}

// ending returns the last event of a server that has exited with this error.
func (l *serverLog) ending(err error) Event {
	switch {
	case err == nil:
		return Event{Kind: Ended}
	case strings.HasPrefix(l.failure, variablePrefix+"LISTEN") && strings.Contains(l.failure, udp.ErrPortInUse.Error()):
		return Event{Kind: PortInUse}
	}
	return Event{Kind: Failed, Text: cmp.Or(variableName.ReplaceAllStringFunc(l.failure, settingOf), "it has crashed ("+err.Error()+")")}
}

var variableName = regexp.MustCompile(variablePrefix + `\w+`)

// settingOf returns the setting that a variable stands for. The player has set no variable.
func settingOf(variable string) string {
	return strings.ToLower(strings.TrimPrefix(variable, variablePrefix))
}
