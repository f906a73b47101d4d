// Package voiceschema holds the FlatBuffers definitions of a voice relay's messages, and the Go code generated from
// them by tools/scripts/generate-schema. Only core/netcode/voicewire calls it on outside data.
//
// Its API is not stable: only other parts of Salient should import it.
package voiceschema
