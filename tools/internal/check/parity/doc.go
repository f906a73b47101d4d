// Package parity checks that the simulation gives the same bits on every platform. It records traces with bots,
// builds and runs them on each target, finds the value behind a mismatch, and maintains the pinned hashes. The
// trace format and its runner are in core/recording/parity.
package parity
