package session

import (
	"crypto/sha256"
	"encoding/binary"
)

// seeds are a match's sources of chance. None tells anything of another, so a client, which is sent the first
// and sees results of the rest, cannot foresee the server's choices.
type seeds struct {
	// inputs gives the spread and the recoil, which clients predict.
	inputs uint64
	// The others never leave the server.
	spawnOrder, builtSpawns, bots, mode uint64
}

func newSeeds(secret uint64) seeds {
	derive := func(purpose string) uint64 {
		sum := sha256.Sum256(binary.LittleEndian.AppendUint64([]byte(purpose), secret))
		return binary.LittleEndian.Uint64(sum[:])
	}
	return seeds{derive("inputs"), derive("spawn order"), derive("built spawns"), derive("bots"), derive("mode")}
}
