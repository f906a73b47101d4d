package credential

import "crypto/hmac"

// A rejoin key starts with a hint, which is not secret. It saves a server from trying a proof against each of
// the thousands of keys that it may remember. The other 112 bits are far too many to guess.
const (
	hintBytes      = 2
	signatureBytes = 16
)

// A RejoinProof is what a client sends in place of its rejoin key: the hint, then a signature. Zero is none.
type RejoinProof [hintBytes + signatureBytes]byte

// ProveRejoin returns the proof for one connection. That of a zero key is zero.
func ProveRejoin(key [16]byte, handshakeHash [32]byte) RejoinProof {
	var proof RejoinProof
	if key != [16]byte{} {
		copy(proof[:hintBytes], key[:])
		copy(proof[hintBytes:], sign(key[:], "salient rejoin", handshakeHash))
	}
	return proof
}

// VerifyRejoin reports whether a proof was made with a key, for this connection.
func VerifyRejoin(proof RejoinProof, key [16]byte, handshakeHash [32]byte) bool {
	if proof == (RejoinProof{}) || [hintBytes]byte(proof[:]) != [hintBytes]byte(key[:]) {
		return false
	}
	wanted := ProveRejoin(key, handshakeHash)
	return hmac.Equal(proof[:], wanted[:])
}
