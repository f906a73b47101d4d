package swarm

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/voice"
)

func TestFramesAreDueByTheGamesWordAndHeardOnlyIfTheyOrTheNextArrived(t *testing.T) {
	const number = 70_000 // beyond what a frame's Seq can hold
	newBot := func(slot int, group uint16) *botClient {
		c := &botClient{voice: &botVoice{talker: &talker{}}}
		c.voice.id = sim.NewID(slot, 1)
		c.voice.channels = []client.VoiceChannel{{ID: voice.Team, Group: group, Talk: true}}
		c.voice.talker.sent[number%ringFrames] = sentFrame{number: number, channel: voice.Team}
		return c
	}
	for name, c := range map[string]struct {
		groups      []uint16
		now, next   []int
		due, heard  uint64
		corrections uint64
	}{
		"a relay that is down":    {groups: []uint16{1, 1}, due: 2},
		"all arrive":              {groups: []uint16{1, 1}, now: []int{0, 1}, due: 2, heard: 2},
		"one is corrected":        {groups: []uint16{1, 1}, now: []int{0}, next: []int{0, 1}, due: 2, heard: 2, corrections: 1},
		"two in a row are lost":   {groups: []uint16{1, 1}, now: []int{0}, next: []int{0}, due: 2, heard: 1},
		"more talk than fit":      {groups: []uint16{1, 1, 1, 1, 1}, now: []int{1, 4}, due: 3, heard: 2},
		"another team":            {groups: []uint16{2, 1}, now: []int{1}, due: 1, heard: 1},
		"a doubtful one is heard": {groups: []uint16{1, 1, 1}, now: []int{0, 9}, due: 2, heard: 1},
	} {
		j, listener := voiceJudge{next: number}, newBot(100, 1)
		for slot, group := range c.groups {
			j.talking = append(j.talking, newBot(slot, group))
		}
		for later, slots := range [][]int{c.now, c.next} {
			for _, slot := range slots {
				listener.voice.record(number*voice.FrameInterval+100*time.Millisecond, &voice.Frame{Speaker: sim.NewID(slot, 1), Seq: uint16(number + later)})
			}
		}
		j.judge(listener)
		if j.FramesDue != c.due || j.FramesHeard != c.heard || j.FramesCorrected != c.corrections {
			t.Errorf("%s: %+v", name, j.VoiceReport)
		}
	}
}

func TestATalkersPacketsAreValidOpus(t *testing.T) {
	for size := minPacketBytes; size < minPacketBytes+packetSpreadBytes; size++ {
		if err := voicewire.CheckOpus(silentPacket(make([]byte, size))); err != nil {
			t.Errorf("%d bytes: %v", size, err)
		}
	}
}
