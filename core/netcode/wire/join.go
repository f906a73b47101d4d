package wire

import (
	"cmp"
	"crypto/sha256"
	"errors"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// A RejoinKey is the secret by which a server knows a player who returns. Zero is none.
type RejoinKey [16]byte

func readRejoinKey(data []byte) RejoinKey {
	if len(data) != len(RejoinKey{}) {
		return RejoinKey{}
	}
	return RejoinKey(data)
}

// Hello is a client's first message. Decoding does not validate its name, so that the server can say what is wrong with
// it.
type Hello struct {
	Protocol   uint16
	Simulation uint32
	Name       string
	Rejoin     credential.RejoinProof
	Key        credential.KeyProof
	Cosmetics  string
	// Ticket is not validated by decoding either.
	Ticket string
	Game   GameID
}

// A GameID identifies the game that a program was built with. Only the Hash decides whether two are the same.
type GameID struct {
	Hash    uint64
	Name    string
	Version int
}

// IdentifyGame returns the GameID of a game whose Err is nil.
func IdentifyGame(g *game.Game) GameID { return GameID{g.Hash(), g.Name(), g.Declaration().Version} }

func (*Hello) header() (schema.Kind, transport.Channel) { return schema.KindHello, transport.Reliable }

func (m *Hello) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	name := b.CreateString(m.Name)
	cosmetics := b.CreateString(m.Cosmetics)
	gameName := b.CreateString(m.Game.Name)
	var rejoin, key, ticket flatbuffers.UOffsetT // zero leaves the field out
	if m.Rejoin != (credential.RejoinProof{}) {
		rejoin = b.CreateByteVector(m.Rejoin[:])
	}
	if m.Key != (credential.KeyProof{}) {
		key = b.CreateByteVector(m.Key[:])
	}
	if m.Ticket != "" {
		ticket = b.CreateString(m.Ticket)
	}
	schema.HelloStart(b)
	schema.HelloAddGameHash(b, m.Game.Hash)
	schema.HelloAddGameVersion(b, int64(m.Game.Version))
	schema.HelloAddGameName(b, gameName)
	schema.HelloAddTicket(b, ticket)
	schema.HelloAddRejoinProof(b, rejoin)
	schema.HelloAddKeyProof(b, key)
	schema.HelloAddProtocol(b, schema.ProtocolVersion(m.Protocol))
	schema.HelloAddSimulation(b, m.Simulation)
	schema.HelloAddName(b, name)
	schema.HelloAddCosmetics(b, cosmetics)
	return schema.HelloEnd(b)
}

func (m *Hello) read(body []byte) error {
	var t schema.Hello
	t.Init(schema.Root(body))
	*m = Hello{
		Protocol: uint16(t.Protocol()), Simulation: t.Simulation(), Name: string(t.Name()),
		Cosmetics: displayable(t.Cosmetics(), MaxCosmeticsBytes), Ticket: string(t.Ticket()),
		Game: GameID{t.GameHash(), displayable(t.GameName(), decl.MaxNameBytes), int(t.GameVersion())},
	}
	if proof := t.RejoinProofBytes(); len(proof) == len(m.Rejoin) {
		m.Rejoin = credential.RejoinProof(proof)
	}
	if proof := t.KeyProofBytes(); len(proof) == len(m.Key) {
		m.Key = credential.KeyProof(proof)
	}
	return nil
}

// Goodbye says why the server ends a connection.
type Goodbye struct {
	Reason schema.Reason
	Detail string
}

func (*Goodbye) header() (schema.Kind, transport.Channel) {
	return schema.KindGoodbye, transport.Reliable
}

func (m *Goodbye) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	detail := b.CreateString(m.Detail)
	schema.GoodbyeStart(b)
	schema.GoodbyeAddReason(b, m.Reason)
	schema.GoodbyeAddDetail(b, detail)
	return schema.GoodbyeEnd(b)
}

func (m *Goodbye) read(body []byte) error {
	var t schema.Goodbye
	t.Init(schema.Root(body))
	*m = Goodbye{t.Reason(), displayable(t.Detail(), MaxDetailBytes)}
	return nil
}

// A Hash is the SHA-256 of a file.
type Hash [sha256.Size]byte

func readHash(data []byte) (Hash, error) {
	if len(data) != len(Hash{}) {
		return Hash{}, errors.New("a hash has the wrong length")
	}
	return Hash(data), nil
}

// Welcome describes the match.
type Welcome struct {
	MatchSeed                    uint64
	Rules                        rules.Rules
	MapName                      string
	MapHash                      Hash
	MapStreamBytes, MapFileBytes int
	Scripts                      Scripts
	RejoinKey                    RejoinKey
	// Identity is what the server knows the player by.
	Identity string
	// Match identifies the match, by its first tick.
	Match sim.Tick
	// Loadout is the name of the loadout that the client's ticket chose, or empty.
	Loadout string
	// Teams and Scoring come here, as a client counts kills from before it enters the match.
	Teams   match.Teams
	Scoring match.Scoring
	// Document, if set, is Rules.ShortTOML() made in advance, as it is too slow to make for each client. Decoding
	// leaves it nil.
	Document []byte
}

func (*Welcome) header() (schema.Kind, transport.Channel) {
	return schema.KindWelcome, transport.Reliable
}

func (m *Welcome) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	text := m.Document
	if text == nil {
		text = m.Rules.ShortTOML()
	}
	document := b.CreateByteString(text)
	name := b.CreateString(m.MapName)
	hash := b.CreateByteVector(m.MapHash[:])
	rejoinKey := b.CreateByteVector(m.RejoinKey[:])
	loadout := b.CreateString(m.Loadout)
	identity := b.CreateString(m.Identity)
	var scriptsHash flatbuffers.UOffsetT // zero leaves the field out
	if m.Scripts != (Scripts{}) {
		scriptsHash = b.CreateByteVector(m.Scripts.Hash[:])
	}
	schema.WelcomeStart(b)
	schema.WelcomeAddScriptsHash(b, scriptsHash)
	schema.WelcomeAddScriptsStreamBytes(b, uint32(m.Scripts.StreamBytes))
	schema.WelcomeAddScriptsFileBytes(b, uint32(m.Scripts.FileBytes))
	schema.WelcomeAddIdentity(b, identity)
	schema.WelcomeAddLoadout(b, loadout)
	schema.WelcomeAddRejoinKey(b, rejoinKey)
	schema.WelcomeAddMatch(b, uint32(m.Match))
	schema.WelcomeAddMatchSeed(b, m.MatchSeed)
	schema.WelcomeAddRules(b, document)
	schema.WelcomeAddMapName(b, name)
	schema.WelcomeAddMapHash(b, hash)
	schema.WelcomeAddMapStreamBytes(b, uint32(m.MapStreamBytes))
	schema.WelcomeAddMapFileBytes(b, uint32(m.MapFileBytes))
	schema.WelcomeAddKillPoints(b, int16(m.Scoring.Kill))
	schema.WelcomeAddTeamKillPoints(b, int16(m.Scoring.TeamKill))
	schema.WelcomeAddSuicidePoints(b, int16(m.Scoring.Suicide))
	schema.WelcomeAddTeams(b, byte(m.Teams.Count()))
	return schema.WelcomeEnd(b)
}

func (m *Welcome) read(body []byte) (err error) {
	var t schema.Welcome
	t.Init(schema.Root(body))
	*m = Welcome{
		MatchSeed: t.MatchSeed(), Match: sim.Tick(t.Match()), MapName: displayable(t.MapName(), level.MaxNameBytes),
		MapStreamBytes: int(t.MapStreamBytes()), MapFileBytes: int(t.MapFileBytes()), RejoinKey: readRejoinKey(t.RejoinKeyBytes()),
		Loadout: displayable(t.Loadout(), MaxLabelBytes), Teams: match.TeamsOf(int(t.Teams())),
		Identity: displayable(t.Identity(), credential.MaxIdentityBytes),
		Scoring:  match.Scoring{Kill: int(t.KillPoints()), TeamKill: int(t.TeamKillPoints()), Suicide: int(t.SuicidePoints())},
	}
	if err := cmp.Or(m.Teams.Check(), m.Scoring.Check()); err != nil {
		return err
	}
	m.MapHash, err = readHash(t.MapHashBytes())
	if err != nil {
		return err
	}
	if err := checkLimit("bytes of map", m.MapStreamBytes, level.MaxFileBytes); err != nil {
		return err
	}
	if err := checkPacking(m.MapFileBytes, m.MapStreamBytes); err != nil {
		return err
	}
	if err := checkLimit("bytes of packed map", m.MapStreamBytes, m.MapFileBytes+maxGrowthBytes); err != nil {
		return err
	}
	if t.ScriptsHashLength() > 0 {
		m.Scripts = Scripts{StreamBytes: int(t.ScriptsStreamBytes()), FileBytes: int(t.ScriptsFileBytes())}
		m.Scripts.Hash, err = readHash(t.ScriptsHashBytes())
		if err := cmp.Or(err, m.Scripts.check()); err != nil {
			return err
		}
	}
	m.Rules, err = rules.ParseWhole(t.Rules())
	return err
}

// Ready asks to enter the match.
type Ready struct {
	MapHash Hash
	Match   sim.Tick
}

func (*Ready) header() (schema.Kind, transport.Channel) { return schema.KindReady, transport.Reliable }

func (m *Ready) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	hash := b.CreateByteVector(m.MapHash[:])
	schema.ReadyStart(b)
	schema.ReadyAddMapHash(b, hash)
	schema.ReadyAddMatch(b, uint32(m.Match))
	return schema.ReadyEnd(b)
}

func (m *Ready) read(body []byte) (err error) {
	var t schema.Ready
	t.Init(schema.Root(body))
	m.Match = sim.Tick(t.Match())
	m.MapHash, err = readHash(t.MapHashBytes())
	return err
}

// Loadout chooses what to spawn with.
type Loadout struct{ Index uint8 }

func (*Loadout) header() (schema.Kind, transport.Channel) {
	return schema.KindLoadout, transport.Reliable
}

func (m *Loadout) build(e *Encoder) flatbuffers.UOffsetT {
	schema.LoadoutStart(e.builder)
	schema.LoadoutAddIndex(e.builder, m.Index)
	return schema.LoadoutEnd(e.builder)
}

func (m *Loadout) read(body []byte) error {
	var t schema.Loadout
	t.Init(schema.Root(body))
	m.Index = t.Index()
	return nil
}
