package gdext

import (
	"encoding/json"

	"github.com/salient-net/salient/gdext/internal/godot"
	"github.com/salient-net/salient/gdext/internal/hosted"
)

// salientProcess is the SalientProcess class: one salient-server at a time, for NetHosting.
type salientProcess struct{ server *hosted.Server }

func registerHosting() {
	godot.Register("SalientProcess", "Node", func(godot.Object) *salientProcess { return &salientProcess{} },
		godot.Enum("Event", map[string]hosted.Kind{
			"EVENT_STARTED": hosted.Started, "EVENT_REPLY": hosted.Reply, "EVENT_REPORT": hosted.Report,
			"EVENT_PORT_IN_USE": hosted.PortInUse, "EVENT_FAILED": hosted.Failed, "EVENT_ENDED": hosted.Ended,
		}),
		godot.Method("start", (*salientProcess).start, "program", "folder", "state", "settings_json"),
		godot.Method("stop", (*salientProcess).Free),
		godot.Method("send", (*salientProcess).send, "command"),
		godot.Method("poll", (*salientProcess).poll),
	)
}

func (p *salientProcess) start(program, folder, state, settingsJSON string) error {
	config := hosted.Config{Program: program, Folder: folder, State: state}
	if err := json.Unmarshal([]byte(settingsJSON), &config.Settings); err != nil {
		return err
	}
	p.server = hosted.Start(config, p.server)
	return nil
}

// send returns why the command was not sent, or "".
func (p *salientProcess) send(command string) string {
	if p.server == nil {
		return "no server runs"
	}
	if err := p.server.Send(command); err != nil {
		return err.Error()
	}
	return ""
}

// poll returns the events of the last start, each as its kind, text, port and voice port.
func (p *salientProcess) poll() (events godot.Array) {
	if p.server == nil {
		return nil
	}
	for _, e := range p.server.Poll() {
		events = append(events, godot.Array{int(e.Kind), e.Text, e.Port, e.VoicePort})
	}
	return events
}

func (p *salientProcess) Free() {
	if p.server != nil {
		p.server.Stop()
	}
}
