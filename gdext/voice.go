package gdext

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/core/voice"
	"github.com/salient-net/salient/gdext/internal/audio"
	"github.com/salient-net/salient/gdext/internal/audio/capture"
	"github.com/salient-net/salient/gdext/internal/audio/playout"
	"github.com/salient-net/salient/gdext/internal/audio/speexdsp"
	"github.com/salient-net/salient/gdext/internal/audio/voicelink"
	"github.com/salient-net/salient/gdext/internal/godot"
)

func registerVoice() {
	godot.Register("SalientVoice", "RefCounted", func(godot.Object) *salientVoice { return &salientVoice{} },
		godot.Enum("State", map[string]voice.State{
			"STATE_OFF": voice.Off, "STATE_CONNECTING": voice.Connecting, "STATE_CONNECTED": voice.Connected,
		}),
		godot.Enum("Trigger", map[string]capture.Trigger{
			"TRIGGER_NEVER": capture.Never, "TRIGGER_ALWAYS": capture.Always, "TRIGGER_ON_SPEECH": capture.OnSpeech,
		}),
		godot.Enum("Limit", map[string]limit{"STREAMS_OF_A_KIND": playout.StreamsOfAKind, "SILENCE_DB": audio.SilenceDB}),
		godot.Method("open", (*salientVoice).open, "mix_rate"),
		godot.Method("close", (*salientVoice).Free),
		godot.Method("leave", (*salientVoice).leave),
		godot.Method("poll", (*salientVoice).poll),
		godot.Method("get_channels", (*salientVoice).channels),
		godot.Method("get_stats", (*salientVoice).stats),
		godot.Method("set_deaf", (*salientVoice).setDeaf, "deaf"),
		godot.Method("set_gain", (*salientVoice).setGain, "id", "gain"),
		godot.Method("open_microphone", (*salientVoice).openMicrophone, "microphone_rate", "mix_rate"),
		godot.Method("close_microphone", func(v *salientVoice) { v.link.WithSender((*capture.Sender).Close) }),
		godot.Method("write_microphone", (*salientVoice).writeMicrophone, "heard", "played", "played_gain"),
		godot.Method("set_sending", (*salientVoice).setSending,
			"trigger", "channel", "echo_cancelling", "noise_suppression", "gain_control", "gain_db", "threshold_db"),
	)
	godot.RegisterSound("SalientVoicePlayback", func() *voicePlayback { return &voicePlayback{} },
		godot.Method("attach", (*voicePlayback).attach, "voice", "stream"),
	)
}

// openVoices has each open salientVoice by its number, which is how a script names one to another of our classes.
var (
	openVoices      sync.Map
	lastVoiceNumber atomic.Int64
)

func findVoice(number int64) *salientVoice {
	found, _ := openVoices.Load(number)
	v, _ := found.(*salientVoice)
	return v
}

// salientVoice is the SalientVoice class, on which NetVoice stands. Its methods are for the main thread, between open
// and close, but writeMicrophone is for the microphone's.
type salientVoice struct {
	number int64
	link   *voicelink.Link
	rights client.Voice
	// channelsChanged is since the last poll.
	channelsChanged bool
	gains           map[sim.ID]float32
}

// open returns the voice's number.
func (v *salientVoice) open(mixRate int) (int64, error) {
	v.Free()
	link, err := voicelink.Open(mixRate)
	if err != nil {
		return 0, err
	}
	*v = salientVoice{number: lastVoiceNumber.Add(1), link: link, gains: map[sim.ID]float32{}}
	openVoices.Store(v.number, v)
	return v.number, nil
}

func (v *salientVoice) Free() {
	if v.link != nil {
		openVoices.Delete(v.number)
		v.link.Close()
		v.link = nil
	}
}

// updateVoice hands a voice the seat and the channels that the server has given this player.
func (c *salientLink) updateVoice(number int64) {
	v := findVoice(number)
	if c.link == nil {
		v.leave()
	} else if grant, rights, ok := c.link.Voice(); ok {
		v.follow(grant, rights, c.conditions)
	}
}

func (v *salientVoice) leave() { v.follow(voice.Grant{}, client.Voice{}, netsim.Conditions{}) }

func (v *salientVoice) follow(grant voice.Grant, rights client.Voice, conditions netsim.Conditions) {
	if !slices.Equal(rights.Channels, v.rights.Channels) {
		v.channelsChanged = true
		for _, channel := range rights.Channels {
			v.link.Listener.SetProximity(channel.ID, channel.RangeM > 0)
		}
	}
	v.rights = rights
	v.link.WithClient(func(c *voice.Client) {
		_ = c.SetLink(conditions) // Cannot fail: setConditions takes only valid ones.
		c.SetGrant(grant)
	})
}

// poll returns all that changes from frame to frame. The three arrays at its end have an entry for each stream.
func (v *salientVoice) poll() godot.Array {
	state, err := v.link.Status()
	problem := ""
	if err != nil {
		problem = err.Error()
	}
	sendingOn, levelDB := -1, 0.0
	v.link.WithSender(func(s *capture.Sender) {
		levelDB = s.LevelDB()
		if channel, talking := s.Talking(); talking {
			sendingOn = int(channel)
		}
	})
	var ids []int64
	var channels []int32
	var levels []float32
	for _, speaker := range v.link.Listener.Speakers() {
		ids = append(ids, int64(speaker.ID))
		channels = append(channels, int32(speaker.Channel))
		levels = append(levels, float32(speaker.LevelDB))
	}
	changed := v.channelsChanged
	v.channelsChanged = false
	return godot.Array{state, problem, v.rights.Muted, changed, sendingOn, levelDB, ids, channels, levels}
}

func (v *salientVoice) channels() (all godot.Array) {
	for _, c := range v.rights.Channels {
		all = append(all, godot.Dictionary{
			"id": c.ID, "name": c.Name, "talk": c.Talk, "dead_only": c.DeadOnly, "range": c.RangeM, "enemy_range": c.EnemyRangeM,
		})
	}
	return all
}

func (v *salientVoice) stats() godot.Dictionary {
	played := v.link.Listener.Stats()
	var moved voice.Stats
	v.link.WithClient(func(c *voice.Client) { moved = c.Stats() })
	return godot.Dictionary{
		"frames_sent":      moved.FramesSent,
		"frames_received":  moved.FramesReceived,
		"frames_played":    played.Frames,
		"frames_recovered": played.Recovered,
		"frames_concealed": played.Concealed,
	}
}

func (v *salientVoice) setDeaf(deaf bool) {
	v.link.WithClient(func(c *voice.Client) { c.SetDeaf(deaf) })
}

// setGain sets a speaker's volume. At 0 the relay stops sending them, which leaves their place to another.
func (v *salientVoice) setGain(id sim.ID, gain float32) {
	v.gains[id] = gain
	var muted []sim.ID
	for speaker, gain := range v.gains {
		switch gain {
		case 0:
			muted = append(muted, speaker)
		case 1:
			delete(v.gains, speaker)
		}
	}
	v.link.Listener.SetGains(maps.Clone(v.gains))
	v.link.WithClient(func(c *voice.Client) { c.SetMuted(muted) })
}

// openMicrophone returns the text of any error.
func (v *salientVoice) openMicrophone(microphoneRate, mixRate int) (problem string) {
	v.link.WithSender(func(s *capture.Sender) {
		if err := s.Open(microphoneRate, mixRate); err != nil {
			problem = err.Error()
		}
	})
	return problem
}

func (v *salientVoice) writeMicrophone(heard, played []godot.Vector2, playedGain float32) {
	v.link.WithSender(func(s *capture.Sender) { s.Write(mono(heard, 1), mono(played, playedGain)) })
}

func mono(frames []godot.Vector2, gain float32) []float32 {
	samples := make([]float32, len(frames))
	for i, frame := range frames {
		samples[i] = (frame.X + frame.Y) * gain / 2
	}
	return samples
}

func (v *salientVoice) setSending(trigger capture.Trigger, channel uint8, echo, noise, gainControl bool, gainDB, thresholdDB float64) {
	steps := speexdsp.Steps{EchoCancelling: echo, NoiseSuppression: noise, GainControl: gainControl}
	v.link.WithSender(func(s *capture.Sender) {
		s.Set(capture.Settings{Steps: steps, Trigger: trigger, Channel: channel, GainDB: gainDB, ThresholdDB: thresholdDB})
	})
}
