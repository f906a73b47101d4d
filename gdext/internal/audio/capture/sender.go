// Package capture turns a microphone's samples into voice packets. It has no clock: samples go in, and packets come
// out. It keeps no more sound than the fraction of a second that it is working on.
package capture

import (
	"github.com/salient-net/salient/core/voice"
	"github.com/salient-net/salient/gdext/internal/audio"
	"github.com/salient-net/salient/gdext/internal/audio/opus"
	"github.com/salient-net/salient/gdext/internal/audio/speexdsp"
)

const (
	// preRollFrames go before the frame that sets off voice activation, as a word starts more softly than it goes on.
	// A listener has to catch up on them.
	preRollFrames = 3
	// hangoverFrames keeps voice activation sending through the gaps between words: 400 ms.
	hangoverFrames = 20
	// minSpeechChance keeps a steady noise from setting off voice activation, however loud it is.
	minSpeechChance = 0.6
)

// A Trigger says when to send.
type Trigger uint8

const (
	// Never only measures the level.
	Never Trigger = iota
	// Always is for a key that is held.
	Always
	// OnSpeech is voice activation.
	OnSpeech
)

// Settings can change at any time.
type Settings struct {
	speexdsp.Steps
	Trigger Trigger
	Channel uint8
	// GainDB is applied to the microphone before anything else.
	GainDB float64
	// ThresholdDB is the level that speech must reach to set off voice activation.
	ThresholdDB float64
}

// A Sender is one player's side of talking. It is not safe for concurrent use.
type Sender struct {
	send     func(voice.Frame)
	settings Settings
	cleaner  *speexdsp.Cleaner
	encoder  *opus.Encoder

	microphone    *queue // nil while closed
	reference     reference
	heard, played speexdsp.Block
	frame         audio.Frame
	filled        int
	hasSpeech     bool
	levelDB       float64

	// seq is the number of the frame that is being filled. It also counts those that are not sent.
	seq      uint16
	talking  bool
	channel  uint8 // of the talk spurt
	hangover int
	preRoll  []audio.Frame
	packet   [voice.MaxFrameBytes]byte
}

// NewSender returns a closed sender. A packet that it gives to send is valid only during that call.
func NewSender(send func(voice.Frame)) *Sender {
	return &Sender{
		send:    send,
		cleaner: speexdsp.NewCleaner(),
		encoder: opus.NewEncoder(),
		preRoll: make([]audio.Frame, 0, preRollFrames),
		levelDB: audio.SilenceDB,
	}
}

// Set changes the settings. A change of channel ends the talk spurt, and the next one holds nothing of it.
func (s *Sender) Set(settings Settings) {
	if settings.Steps != s.settings.Steps {
		s.cleaner.SetSteps(settings.Steps)
	}
	if settings.Trigger != s.settings.Trigger || settings.Channel != s.settings.Channel {
		s.hangover = 0
		s.preRoll = s.preRoll[:0]
	}
	s.settings = settings
}

// Open prepares for a microphone that has just been opened. What was learnt of the noise and the loudness is kept.
func (s *Sender) Open(microphoneRate, playbackRate int) error {
	s.Close()
	microphone, err := newQueue(microphoneRate)
	if err != nil {
		return err
	}
	played, err := newQueue(playbackRate)
	if err != nil {
		return err
	}
	s.microphone = microphone
	s.reference = reference{queue: played}
	return nil
}

// Close ends any talk spurt, and forgets the sound that it holds.
func (s *Sender) Close() {
	if s.microphone == nil {
		return
	}
	if s.talking {
		clear(s.frame[s.filled:])
		s.sendFrame(&s.frame, s.seq, true)
		s.seq++
	}
	// The cleaner holds one block back.
	clear(s.heard[:])
	clear(s.played[:])
	s.cleaner.Clean(&s.heard, &s.played, (*speexdsp.Block)(s.frame[:]))
	s.microphone = nil
	s.reference = reference{}
	s.filled = 0
	s.hasSpeech = false
	s.hangover = 0
	s.preRoll = s.preRoll[:0]
	s.levelDB = audio.SilenceDB
}

// Write takes what the microphone has heard and what the game has played since the last call, and sends what is due.
func (s *Sender) Write(heard, played []float32) {
	if s.microphone == nil {
		return
	}
	s.reference.add(played, 1)
	s.microphone.add(heard, audio.FromDB(s.settings.GainDB))
	for len(s.microphone.samples) >= speexdsp.BlockSamples {
		s.cleanBlock()
		if s.filled == audio.FrameSamples {
			s.finishFrame()
		}
	}
}

// Talking returns whether a talk spurt is being sent, and on which channel.
func (s *Sender) Talking() (channel uint8, talking bool) { return s.channel, s.talking }

// LevelDB returns what voice activation compares with its threshold: the cleaned sound, before gain control.
func (s *Sender) LevelDB() float64 { return s.levelDB }

func (s *Sender) cleanBlock() {
	s.microphone.take(&s.heard)
	s.reference.take(&s.played)
	block := (*speexdsp.Block)(s.frame[s.filled:])
	speech, gainDB := s.cleaner.Clean(&s.heard, &s.played, block)
	s.filled += speexdsp.BlockSamples
	s.levelDB = max(audio.LevelDB(block[:])-gainDB, audio.SilenceDB)
	if speech >= minSpeechChance && s.levelDB >= s.settings.ThresholdDB {
		s.hasSpeech = true
	}
}

func (s *Sender) finishFrame() {
	s.hangover = max(s.hangover-1, 0)
	if s.hasSpeech {
		s.hangover = hangoverFrames
	}
	wanted := s.settings.Trigger == Always || s.settings.Trigger == OnSpeech && s.hangover > 0
	switch {
	case s.talking && s.channel != s.settings.Channel:
		// This frame may already hold words for the new channel.
		clear(s.frame[:])
		s.sendFrame(&s.frame, s.seq, true)
	case s.talking:
		s.sendFrame(&s.frame, s.seq, !wanted)
	case wanted:
		s.startSpurt()
	case s.settings.Trigger == OnSpeech:
		s.keepAsPreRoll()
	}
	s.seq++
	s.filled = 0
	s.hasSpeech = false
}

func (s *Sender) keepAsPreRoll() {
	if len(s.preRoll) == preRollFrames {
		s.preRoll = s.preRoll[:copy(s.preRoll, s.preRoll[1:])]
	}
	s.preRoll = append(s.preRoll, s.frame)
}

func (s *Sender) startSpurt() {
	// Error correction would otherwise repeat the end of the last spurt, to listeners who may not hear that.
	s.encoder.Reset()
	s.channel = s.settings.Channel
	for i := range s.preRoll {
		s.sendFrame(&s.preRoll[i], s.seq-uint16(len(s.preRoll)-i), false)
	}
	s.preRoll = s.preRoll[:0]
	s.sendFrame(&s.frame, s.seq, false)
}

func (s *Sender) sendFrame(frame *audio.Frame, seq uint16, end bool) {
	s.talking = !end
	s.send(voice.Frame{Channel: s.channel, Seq: seq, End: end, Opus: s.encoder.Encode(frame, s.packet[:])})
}
