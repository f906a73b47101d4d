package mode

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// The names of the built-in voice channels.
const (
	ProximityChannel = "proximity"
	SquadChannel     = "squad"
	CommandChannel   = "command"
	TeamChannel      = "team"
)

// The limits of voice channels.
const (
	// MaxVoiceChannels includes the four that are built in.
	MaxVoiceChannels = wire.MaxVoiceChannels
	MaxVoiceGroup    = 1000
	MaxVoicePriority = 255
	MaxVoiceRangeM   = wire.MaxVoiceRangeM
)

// defaultVoicePriority is between those of the squad and of proximity.
const defaultVoicePriority = 25

// VoiceMembers says who is in a voice channel, apart from those whom Voice.Assign puts in or takes out.
type VoiceMembers uint8

// The kinds of membership. Squads are those that the mode publishes as match.SquadsMessage.
const (
	// VoiceAssigned has no one else.
	VoiceAssigned VoiceMembers = iota
	// VoiceEveryone has every player, in group 1.
	VoiceEveryone
	// VoiceSquads has each squad as a group, with its number from 1.
	VoiceSquads
	// VoiceLeaders has the first player of each squad, in group 1.
	VoiceLeaders
)

// A VoiceChannel is a way for players to talk. Two of its members hear each other if they are in the same group and,
// unless it is AcrossTeams, in the same team.
type VoiceChannel struct {
	// Name is 1 to 32 printable bytes.
	Name    string
	Members VoiceMembers
	// AcrossTeams lets enemies hear each other. In a free-for-all, a channel without it has no one.
	AcrossTeams bool
	// RangeM is how far a voice carries, or zero for a radio. Only the living have a channel with a range. An enemy
	// hears it no further than the rules' interest.footsteps_m.
	RangeM float32
	// Priority decides who is heard when too many talk at once: a higher one wins. Zero stands for 25. The built-in
	// channels have 10 for team, 20 for proximity, 30 for squad and 40 for command.
	Priority int
	// DeadTalk lets the living hear the dead, on a radio. Without it, only the dead do.
	DeadTalk bool
	// Off closes the channel.
	Off bool
}

var builtInVoiceChannels = [...]VoiceChannel{
	{Name: ProximityChannel, Members: VoiceEveryone, AcrossTeams: true, RangeM: 25, Priority: 20},
	{Name: SquadChannel, Members: VoiceSquads, Priority: 30},
	{Name: CommandChannel, Members: VoiceLeaders, Priority: 40},
	{Name: TeamChannel, Members: VoiceEveryone, Priority: 10},
}

// Voice is who may talk to whom in a match. The zero value has the built-in channels. A change takes effect at the end
// of the tick, and lasts through the results.
type Voice struct {
	// channels is nil until one is changed.
	channels []VoiceChannel
	// players is by slot.
	players  []voicePlayer
	revision uint32
}

type voicePlayer struct {
	id    sim.ID
	roles [MaxVoiceChannels]VoiceRole
}

// A VoiceRole is what a mode has said of one player in one channel.
type VoiceRole struct {
	// If Assigned is set, Group replaces the one that the channel's Members would give.
	Assigned bool
	Group    uint16
	// ListenOnly keeps the player from talking on the channel.
	ListenOnly bool
}

// Channels returns the channels, each at the index that is its id. The caller must not change them.
func (v *Voice) Channels() []VoiceChannel {
	if v.channels == nil {
		return builtInVoiceChannels[:]
	}
	return v.channels
}

func (v *Voice) index(name string) int {
	return slices.IndexFunc(v.Channels(), func(c VoiceChannel) bool { return c.Name == name })
}

// Channel returns the channel of a name. If there is none, it returns a new one for SetChannel, which has only that
// name.
func (v *Voice) Channel(name string) (_ VoiceChannel, found bool) {
	if i := v.index(name); i >= 0 {
		return v.Channels()[i], true
	}
	return VoiceChannel{Name: name}, false
}

// SetChannel adds a channel, or replaces the one of its name, which may be built in. Players keep their roles in it.
func (v *Voice) SetChannel(c VoiceChannel) error {
	c.Priority = cmp.Or(c.Priority, defaultVoicePriority)
	if err := c.check(); err != nil {
		return err
	}
	switch i := v.index(c.Name); {
	case i >= 0 && v.Channels()[i] == c:
		return nil
	case i >= 0:
		v.channels = slices.Clone(v.Channels())
		v.channels[i] = c
	case len(v.Channels()) == MaxVoiceChannels:
		return fmt.Errorf("the voice channel %q is not added: the limit is %d, with the built-in ones", c.Name, MaxVoiceChannels)
	default:
		v.channels = append(slices.Clone(v.Channels()), c)
	}
	v.revision++
	return nil
}

func (c *VoiceChannel) check() error {
	// The test is for a valid range, so that NaN fails it.
	validRange := c.RangeM >= 0 && c.RangeM <= MaxVoiceRangeM
	switch {
	case c.Members > VoiceLeaders:
		return fmt.Errorf("the voice channel's members are %d, and must be from 0 to %d", c.Members, VoiceLeaders)
	case !validRange:
		return fmt.Errorf("the voice channel's range is %v m, and must be from 0 to %d", c.RangeM, MaxVoiceRangeM)
	case c.Priority < 0 || c.Priority > MaxVoicePriority:
		return fmt.Errorf("the voice channel's priority is %d, and must be from 1 to %d", c.Priority, MaxVoicePriority)
	}
	return wire.CheckLabel("the voice channel's name", c.Name)
}

// Assign puts a player in a group of a channel, from 1 to MaxVoiceGroup, or with 0 takes them out of the channel. That
// holds until Unassign, or until they leave.
func (v *Voice) Assign(player sim.ID, channel string, group int) error {
	if group < 0 || group > MaxVoiceGroup {
		return fmt.Errorf("the voice group is %d, and must be from 0 to %d", group, MaxVoiceGroup)
	}
	return v.changeRole(player, channel, func(role VoiceRole) VoiceRole {
		return VoiceRole{Assigned: true, Group: uint16(group), ListenOnly: role.ListenOnly}
	})
}

// Unassign undoes Assign, so that the channel's Members decide again.
func (v *Voice) Unassign(player sim.ID, channel string) error {
	return v.changeRole(player, channel, func(role VoiceRole) VoiceRole { return VoiceRole{ListenOnly: role.ListenOnly} })
}

// SetListenOnly says whether a player may only listen on a channel.
func (v *Voice) SetListenOnly(player sim.ID, channel string, listenOnly bool) error {
	return v.changeRole(player, channel, func(role VoiceRole) VoiceRole {
		role.ListenOnly = listenOnly
		return role
	})
}

func (v *Voice) changeRole(player sim.ID, channel string, change func(VoiceRole) VoiceRole) error {
	index, slot := v.index(channel), player.Slot()
	switch {
	case index < 0:
		return fmt.Errorf("there is no voice channel %.64q", channel)
	case player == 0 || slot >= sim.MaxPlayers:
		return fmt.Errorf("%d is not the id of a player", player)
	}
	if missing := slot + 1 - len(v.players); missing > 0 {
		v.players = append(v.players, make([]voicePlayer, missing)...)
	}
	p := &v.players[slot]
	if p.id != player {
		if p.id != 0 && int16(player.Generation()-p.id.Generation()) < 0 { // they have left, and another has their slot
			return nil
		}
		*p = voicePlayer{id: player}
	}
	if role := change(p.roles[index]); role != p.roles[index] {
		p.roles[index] = role
		v.revision++
	}
	return nil
}

// Reset goes back to the built-in channels, with no roles.
func (v *Voice) Reset() { *v = Voice{revision: v.revision + 1} }

// Role returns what has been said of a player in the channel that has an index.
func (v *Voice) Role(player sim.ID, channel int) VoiceRole {
	if slot := player.Slot(); slot < len(v.players) && v.players[slot].id == player {
		return v.players[slot].roles[channel]
	}
	return VoiceRole{}
}

// Revision returns a number that changes whenever a channel or a role does.
func (v *Voice) Revision() uint32 { return v.revision }
