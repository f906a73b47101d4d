// Package addons gives the salient command the addon's bake scripts, and the server the script library, so that they
// need no files beside them. It holds no logic.
//
// Its API is not stable: only other parts of Salient should import it.
package addons

import "embed"

// Bake holds salient/bake/*.gd.
//
//go:embed salient/bake/*.gd
var Bake embed.FS

// Library holds salient/library/*.gd.
//
//go:embed salient/library/*.gd
var Library embed.FS
