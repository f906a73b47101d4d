// Package browsertest drives a headless Chromium in a test, through its DevTools protocol.
package browsertest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// patience only keeps a test that fails from hanging.
const patience = time.Minute

// A Tab is the one tab of a browser of its own.
type Tab struct {
	t        *testing.T
	commands *os.File
	answers  *os.File
	reader   *bufio.Reader
	session  string
	lastID   int
	// Errors has the exceptions that the page has thrown, and what the browser has refused it.
	Errors []string
	// Requests has every address that the page has asked for.
	Requests []string
}

type message struct {
	ID     int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  json.RawMessage
}

func (tab *Tab) must(err error) {
	tab.t.Helper()
	if err != nil {
		tab.t.Fatal(err)
	}
}

// Start runs a browser until the test ends.
func Start(t *testing.T) *Tab {
	t.Helper()
	tab := &Tab{t: t}
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	tab.must(err)
	find := exec.Command(filepath.Join(strings.TrimSpace(string(root)), "tools/scripts/find-chromium"))
	find.Stderr = os.Stderr
	path, err := find.Output()
	tab.must(err)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--remote-debugging-pipe", "--window-size=1600,1000",
		"--user-data-dir=" + t.TempDir(),
	}
	if os.Geteuid() == 0 { // Chromium has no sandbox for root
		args = append(args, "--no-sandbox")
	}
	browser := exec.Command(strings.TrimSpace(string(path)), args...)
	theirCommands, commands, err := os.Pipe()
	tab.must(err)
	answers, theirAnswers, err := os.Pipe()
	tab.must(err)
	browser.ExtraFiles = []*os.File{theirCommands, theirAnswers}
	// With an output to copy, Wait also waits for the browser's other processes, which write to its folder.
	browser.Stderr = &strings.Builder{}
	browser.WaitDelay = patience
	tab.must(browser.Start())
	theirCommands.Close()
	theirAnswers.Close()
	t.Cleanup(func() {
		commands.Close() // the browser then exits
		answers.Close()
		_ = browser.Wait()
	})
	tab.commands = commands
	tab.answers = answers
	tab.reader = bufio.NewReader(answers)

	var opened struct{ TargetID, SessionID string }
	tab.call("Target.createTarget", map[string]any{"url": "about:blank"}, &opened)
	tab.call("Target.attachToTarget", map[string]any{"targetId": opened.TargetID, "flatten": true}, &opened)
	tab.session = opened.SessionID
	for _, domain := range []string{"Runtime", "Log", "Network"} {
		tab.call(domain+".enable", nil, nil)
	}
	return tab
}

// call sends a command, takes in the events that come before its answer, and reads that into result.
func (tab *Tab) call(method string, params map[string]any, result any) {
	tab.t.Helper()
	tab.lastID++
	request, err := json.Marshal(struct {
		ID      int            `json:"id"`
		Session string         `json:"sessionId,omitempty"`
		Method  string         `json:"method"`
		Params  map[string]any `json:"params,omitempty"`
	}{tab.lastID, tab.session, method, params})
	tab.must(err)
	_, err = tab.commands.Write(append(request, 0))
	tab.must(err)
	tab.must(tab.answers.SetReadDeadline(time.Now().Add(patience)))
	for {
		data, err := tab.reader.ReadBytes(0)
		tab.must(err)
		var m message
		tab.must(json.Unmarshal(data[:len(data)-1], &m))
		switch {
		case m.ID != tab.lastID:
			tab.takeEvent(m)
		case m.Error != nil:
			tab.t.Fatalf("%s: %s", method, m.Error)
		case result == nil:
			return
		default:
			tab.must(json.Unmarshal(m.Result, result))
			return
		}
	}
}

func (tab *Tab) takeEvent(m message) {
	var event struct {
		Entry   struct{ Source, Level string }
		Request struct{ URL string }
	}
	_ = json.Unmarshal(m.Params, &event) // other events have other fields
	switch {
	case m.Method == "Network.requestWillBeSent":
		tab.Requests = append(tab.Requests, event.Request.URL)
	case m.Method == "Runtime.exceptionThrown" || event.Entry.Level == "error" && event.Entry.Source != "network":
		tab.Errors = append(tab.Errors, string(m.Params))
	}
}

// Open goes to an address.
func (tab *Tab) Open(url string) { tab.call("Page.navigate", map[string]any{"url": url}, nil) }

// Eval returns the value of some JavaScript, or nil if it throws.
func (tab *Tab) Eval(expression string) any {
	tab.t.Helper()
	var answer struct{ Result struct{ Value any } }
	tab.call("Runtime.evaluate", map[string]any{"expression": expression, "returnByValue": true}, &answer)
	return answer.Result.Value
}

// Await returns the value of some JavaScript once it is neither false nor missing.
func (tab *Tab) Await(expression string) any {
	tab.t.Helper()
	for began := time.Now(); time.Since(began) < patience; time.Sleep(50 * time.Millisecond) {
		if value := tab.Eval(expression); value != nil && value != false {
			return value
		}
	}
	tab.t.Fatalf("still waiting for %s\nerrors: %q\nthe page says: %.2000s", expression, tab.Errors, tab.Eval("document.body.innerText"))
	return nil
}

// Find returns JavaScript for the first element that matches a selector and has some text in it.
func Find(selector, text string) string {
	quoted, _ := json.Marshal(text)
	return fmt.Sprintf("[...document.querySelectorAll(%q)].find(e => e.checkVisibility() && e.textContent.includes(%s))", selector, quoted)
}

// Click waits for such an element, and clicks its middle with the mouse.
func (tab *Tab) Click(selector, text string) {
	tab.t.Helper()
	box := tab.Await("(e => (e.scrollIntoView({block: 'center'}), e.getBoundingClientRect().toJSON()))(" + Find(selector, text) + ")").(map[string]any)
	x, y := box["x"].(float64)+box["width"].(float64)/2, box["y"].(float64)+box["height"].(float64)/2
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		tab.call("Input.dispatchMouseEvent", map[string]any{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}, nil)
	}
}

// Type enters text into the input of a name.
func (tab *Tab) Type(name, text string) {
	tab.t.Helper()
	tab.Click(fmt.Sprintf("input[name=%s]", name), "")
	tab.call("Input.insertText", map[string]any{"text": text}, nil)
}
