package session

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/salient-net/salient/server/internal/match/referee"
)

// seeds are a match's random seeds. They are independent, so a client, which is sent the first and sees results of the
// rest, cannot predict the server's choices.
type seeds struct {
	// inputs seeds the spread and the recoil, which clients predict.
	inputs uint64
	// The others never leave the server.
	bots, sounds uint64
	referee      referee.Seeds
}

func newSeeds(secret uint64) seeds {
	derive := func(purpose string) uint64 {
		sum := sha256.Sum256(binary.LittleEndian.AppendUint64([]byte(purpose), secret))
		return binary.LittleEndian.Uint64(sum[:])
	}
	return seeds{
		inputs: derive("inputs"), bots: derive("bots"), sounds: derive("sounds"),
		referee: referee.Seeds{
			SpawnOrder: derive("spawn order"), BuiltSpawns: derive("built spawns"), Mode: derive("mode"), ModeSetup: derive("mode setup"),
		},
	}
}
