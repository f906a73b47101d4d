// Package addons gives the salient command the addon's bake scripts, so that it needs no files
// beside it. It holds no logic.
//
// Its API is not stable: only other parts of Salient should import it.
package addons

import "embed"

// Bake holds salient/bake/*.gd.
//
//go:embed salient/bake/*.gd
var Bake embed.FS
