// Package replay owns the .srep format: writing a match, playing it, and verifying it.
//
// A replay has two tracks. Scenes hold what to draw, in this package's own types, and play without
// the simulation or the rules. Drives and key frames hold what went into the simulation, and let
// the same version of it repeat the match. Both are tables of named columns, so a struct may gain,
// lose or widen a field. The package reads no clock, and opens no file but a large map's.
//
// Its API is not stable: only other parts of Salient should import it.
package replay
