package scriptmode

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/common/ratelimit"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/server/mode"
)

const (
	// What a script says, sends and signals to more than one player is limited, as it goes to every client and into the
	// replay. With the shown variables, it stays within the share of a client's bandwidth that messages get.
	postBytesPerSecond, burstPostBytes = 4 << 10, 32 << 10
	// maxPublished is how many names a script may publish. With the shown variables' and the sectors' that makes the
	// server's 32.
	maxPublished = 32 - maxPages - 1
)

// A post is what one script has sent to the players.
type post struct {
	bytes     ratelimit.Limiter
	published []string
	sectors   []match.Sector
	buffer    []byte
}

func newPost() post { return post{bytes: ratelimit.New(postBytesPerSecond, burstPostBytes)} }

// mayPost reports whether there is room for a message, and takes it.
func (r *runner) mayPost(to scripted.Audience, bytes int) bool {
	if to.Player != 0 || r.post.bytes.AllowN(r.caller.log.now, wire.NoteOverheadBytes+bytes) {
		return true
	}
	r.caller.complain(r.caller.running, "sends more than %d KiB a second to all players, and the rest is dropped; send only on a change",
		postBytesPerSecond>>10)
	return false
}

// Say implements scripted.ModeHost.
func (r *runner) Say(to scripted.Audience, text string) {
	if line := chatLine(text); line != "" && r.mayPost(to, len(line)) {
		r.match.Say(mode.Audience(to), line)
	}
}

// Send implements scripted.ModeHost.
func (r *runner) Send(to scripted.Audience, name string, value script.Value) error {
	data, err := r.messageData(name, value)
	if err == nil && r.mayPost(to, len(name)+len(data)) {
		r.match.Send(mode.Audience(to), name, data)
	}
	return err
}

// Publish implements scripted.ModeHost.
func (r *runner) Publish(name string, value script.Value) error {
	data, err := r.messageData(name, value)
	switch {
	case err != nil:
		return err
	case slices.Contains(r.post.published, name):
	case len(r.post.published) == maxPublished:
		return fmt.Errorf("%q is not published: the limit is %d names; list a variable in SHOWN instead", name, maxPublished)
	default:
		r.post.published = append(r.post.published, name)
	}
	if r.mayPost(scripted.Audience{}, len(name)+len(data)) {
		r.match.Publish(name, data)
	}
	return nil
}

// messageData checks a game message, and returns its bytes. They are valid until the next call.
func (r *runner) messageData(name string, value script.Value) (data []byte, err error) {
	if err := wire.CheckLabel("the message's name", name); err != nil {
		return nil, err
	}
	if strings.HasPrefix(name, match.Prefix) && !strings.HasPrefix(name, match.SquadsMessage) {
		return nil, fmt.Errorf("names that start with %q are the server's; choose another", match.Prefix)
	}
	data = r.post.buffer[:0]
	switch {
	case value.Kind().IsText():
		data = append(data, value.Text()[:min(len(value.Text()), wire.MaxGameBytes+1)]...)
	case value.Kind() == script.KindPacked && value.Type().Name == "PackedByteArray":
		for _, item := range value.Items()[:min(len(value.Items()), wire.MaxGameBytes+1)] {
			data = append(data, byte(item.Int()))
		}
	default:
		data, err = r.appendValue(data, value, 0)
	}
	r.post.buffer = data
	if err == nil && len(data) > wire.MaxGameBytes {
		err = errTooLarge
	}
	if err != nil {
		return nil, fmt.Errorf("the message %q cannot be sent: %w", name, err)
	}
	return data, nil
}

// ShowSector implements scripted.ModeHost.
func (r *runner) ShowSector(sector match.Sector, hold match.Hold) error {
	state := &r.match.State
	if i := slices.Index(r.post.sectors, sector); i >= 0 && i < len(state.Holds) {
		state.Holds[i] = hold
		return nil
	}
	sectors := r.post.sectors[:len(state.Holds)]
	sectors = append(sectors, sector)
	data, _ := json.Marshal(sectors) // numbers and strings cannot fail
	if len(sectors) > match.MaxHolds || len(data) > wire.MaxGameBytes {
		return fmt.Errorf("%d sectors are shown already, and there is no room for more", len(state.Holds))
	}
	r.post.sectors = sectors
	state.Holds = append(state.Holds, hold)
	r.match.Publish(match.SectorsMessage, data)
	return nil
}
