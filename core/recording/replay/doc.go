// Package replay owns the .srep format: writing a match, playing it, and verifying it.
//
// A replay has two tracks. Segments of a few seconds hold what to draw, and play without the simulation, the
// rules or the game's code. Inputs and key frames hold what went into the simulation, so that the same version of it
// and of the game can repeat the match. Both are stored by package columns, so a struct may gain, lose or widen a
// field. This package reads no clock, and opens no file but that of a large map.
//
// Its API is not stable: only other parts of Salient should import it.
package replay
