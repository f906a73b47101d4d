package match

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/salient-net/salient/core/sim"
)

// The messages of moderation.
const (
	// VoteMessage goes to each player whom a vote concerns, with a Vote: as it starts, as its counts change, and as it
	// ends.
	VoteMessage = Prefix + "vote"
	// NoticeMessage goes to one player, with a Notice.
	NoticeMessage = Prefix + "notice"
	// MotionMessage goes from a player to the server, with a Motion. No mode sees it.
	MotionMessage = Prefix + "motion"
)

// VoteRequest is the Request of the Refusal that answers a Motion.
const VoteRequest Request = "vote"

// The limits of a vote.
const (
	MaxVoteOptions = 5
	// MaxOptionBytes and MaxVoteReasonBytes keep a Vote within one message. The server shortens longer texts.
	MaxOptionBytes     = 64
	MaxVoteReasonBytes = 100
)

// A VoteKind says what a vote decides.
type VoteKind string

// The kinds of vote.
const (
	// KickVote has the options Yes and No.
	KickVote VoteKind = "kick"
	// MapVote has the names of the maps that may come next.
	MapVote VoteKind = "map"
)

// The options of a KickVote, and the Choice of a player who has not voted.
const (
	Yes      = 0
	No       = 1
	NoChoice = -1
)

// An Outcome is how a vote has ended. It is empty while the vote runs.
type Outcome string

// The outcomes.
const (
	Passed    Outcome = "passed"
	Failed    Outcome = "failed"
	Cancelled Outcome = "cancelled"
)

// A Vote is a vote as one player is told of it. Its texts are users'.
type Vote struct {
	// ID counts the server's votes, from 1.
	ID   int      `json:"id"`
	Kind VoteKind `json:"kind"`
	// Caller is zero if the server or an admin has called it.
	Caller sim.ID `json:"caller,omitempty"`
	// These are set for a KickVote.
	Target     sim.ID `json:"target,omitempty"`
	TargetName string `json:"target_name,omitempty"`
	Reason     string `json:"reason,omitempty"`
	// Counts has the ballots for each of the Options.
	Options []string `json:"options"`
	Counts  []int    `json:"counts"`
	// Needed is the least number of ballots with which it passes: for Yes in a KickVote, and in all in a MapVote.
	Needed int `json:"needed"`
	// LeftS is the time that was left when the message was made.
	LeftS int `json:"left_s"`
	// Choice is the player's own option. CanVote is set if they may still cast a ballot.
	Choice  int  `json:"choice"`
	CanVote bool `json:"can_vote"`
	// Winner is the option that has won, once the Outcome is Passed.
	Outcome Outcome `json:"outcome,omitempty"`
	Winner  int     `json:"winner,omitempty"`
}

// JSON returns the data of VoteMessage.
func (v *Vote) JSON() []byte { return encodeTexts(v) }

// ParseVote reads and checks the data of VoteMessage. Its texts are as they were sent, and may not be safe to show.
func ParseVote(data []byte) (Vote, error) {
	var v Vote
	if err := json.Unmarshal(data, &v); err != nil {
		return Vote{}, err
	}
	options := len(v.Options)
	if options > MaxVoteOptions || len(v.Counts) != options || v.Choice < NoChoice || v.Choice >= options || v.Winner < 0 || v.Winner >= options {
		return Vote{}, fmt.Errorf("the vote has %d options and %d counts, the choice %d and the winner %d", options, len(v.Counts), v.Choice, v.Winner)
	}
	return v, nil
}

// A NoticeKind says what a Notice is about.
type NoticeKind string

// The kinds of notice.
const (
	// Warning is from an admin, or says that a kick will follow unless the player changes something.
	Warning NoticeKind = "warning"
	// TeamKilled says that a teammate, who is the Player, has killed or downed them, and may be forgiven.
	TeamKilled NoticeKind = "team_killed"
	// Muted and Unmuted say whether the others can read and hear them.
	Muted   NoticeKind = "muted"
	Unmuted NoticeKind = "unmuted"
)

// A Notice is something that a player should not miss. They also get it as a line of chat.
type Notice struct {
	Kind   NoticeKind `json:"kind"`
	Text   string     `json:"text"`
	Player sim.ID     `json:"player,omitempty"`
}

// JSON returns the data of NoticeMessage.
func (n Notice) JSON() []byte { return encodeTexts(n) }

// An Action is what a Motion asks for.
type Action string

// The actions, with the fields of a Motion that each uses.
const (
	// CallKick has a Player, and a reason in Text.
	CallKick Action = "kick"
	// CallMap may have a map's name in Text.
	CallMap Action = "map"
	// Cast has a Vote and an Option.
	Cast Action = "cast"
	// Forgive is for the last teammate who killed the sender.
	Forgive Action = "forgive"
	// Report has a Text, and may have a Player.
	Report Action = "report"
)

// A Motion is what a game's interface sends in place of a command in chat.
type Motion struct {
	Action Action `json:"action"`
	Player sim.ID `json:"player,omitempty"`
	Text   string `json:"text,omitempty"`
	Vote   int    `json:"vote,omitempty"`
	Option int    `json:"option,omitempty"`
}

// JSON returns the data of MotionMessage.
func (m Motion) JSON() []byte { return encodeTexts(m) }

// encodeTexts is encode for a value with users' texts. It leaves <, > and & as they are, so that no printable text more
// than doubles in length.
func encodeTexts(value any) []byte {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // whole numbers and strings cannot fail
	return bytes.TrimSpace(data.Bytes())
}
