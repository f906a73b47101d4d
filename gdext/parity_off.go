//go:build !parity

package gdext

import "github.com/salient-net/salient/core/game"

// registerParity does nothing: only a library built with the tag parity has the class SalientParity.
func registerParity(*game.Game) {}
