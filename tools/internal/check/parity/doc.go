// Package parity proves that the simulation gives the same bits everywhere. It records traces with
// bots, builds and runs their replay on each target, finds the value behind a mismatch, and keeps
// the pinned hashes. The traces' format and the replay itself are in core/recording/parity.
package parity
