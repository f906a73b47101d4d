package securehttp

import (
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

const (
	tokenPrefix = "salient_"
	// signatureScheme is the Authorization scheme in which a client proves a token of NewToken.
	signatureScheme = "Salient-Signature"
)

// randomText matches what crypto/rand.Text returns, which has at least 128 random bits.
var randomText = regexp.MustCompile(`^[A-Z2-7]{26,}$`)

// NewToken returns an admin's token of which a server keeps only a Verifier. It is too long to guess, so a proof of it
// needs no slow hash.
func NewToken() string { return tokenPrefix + rand.Text() }

// IsToken reports whether a secret has the form of NewToken's.
func IsToken(secret string) bool { return strings.HasPrefix(secret, tokenPrefix) && IsRandom(secret) }

// IsRandom reports whether a secret has the form of one that a server made up, and not a person.
func IsRandom(secret string) bool {
	return randomText.MatchString(strings.TrimPrefix(secret, tokenPrefix))
}

// A Verifier recognizes a token. Whoever reads it can neither find the token nor prove it.
type Verifier struct {
	// publicKey checks the client's proof. hash finds a token that is sent as it is, and keys the server's proof.
	publicKey [ed25519.PublicKeySize]byte
	hash      [sha256.Size]byte
}

// VerifierOf returns the verifier of a token.
func VerifierOf(token string) Verifier {
	publicKey := signingKey(token).Public().(ed25519.PublicKey)
	return Verifier{[ed25519.PublicKeySize]byte(publicKey), sha256.Sum256([]byte(token))}
}

func signingKey(token string) ed25519.PrivateKey {
	seed := hmac.New(sha256.New, []byte(token))
	seed.Write([]byte("salient admin signing key 1"))
	return ed25519.NewKeyFromSeed(seed.Sum(nil))
}

// MarshalText returns the public key and then the hash, in hex.
func (v Verifier) MarshalText() ([]byte, error) {
	return hex.AppendEncode(nil, slices.Concat(v.publicKey[:], v.hash[:])), nil
}

// UnmarshalText is the inverse of MarshalText.
func (v *Verifier) UnmarshalText(text []byte) error {
	raw, err := hex.AppendDecode(nil, text)
	if err != nil || len(raw) != len(v.publicKey)+len(v.hash) {
		return errors.New("a verifier is 128 hex digits")
	}
	copy(v.publicKey[:], raw)
	copy(v.hash[:], raw[len(v.publicKey):])
	return nil
}

// FindToken returns the index of a token's verifier, or -1.
func FindToken(known []Verifier, token string) int {
	hash := sha256.Sum256([]byte(token))
	return slices.IndexFunc(known, func(v Verifier) bool { return hmac.Equal(v.hash[:], hash[:]) })
}

// CheckTokens is Guard.Check for any number of admins' tokens. It returns the index of the one that a request has or
// proves, or -1.
func CheckTokens(w http.ResponseWriter, r *http.Request, known []Verifier) int {
	encrypted := tlsOf(r)
	kind, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if strings.EqualFold(kind, Admin.usualScheme()) && IsPrivate(r) {
		return FindToken(known, given)
	}
	proof, err := hex.DecodeString(given)
	if kind != signatureScheme || encrypted == nil || err != nil || len(proof) != ed25519.PublicKeySize+ed25519.SignatureSize {
		return -1
	}
	publicKey, signature := proof[:ed25519.PublicKeySize], proof[ed25519.PublicKeySize:]
	i := slices.IndexFunc(known, func(v Verifier) bool { return hmac.Equal(v.publicKey[:], publicKey) })
	binding, err := bindingOf(encrypted.ConnectionState())
	if i < 0 || err != nil || !ed25519.Verify(publicKey, binding, signature) {
		return -1
	}
	w.Header().Set(serverProofHeader, known[i].serverProof(binding))
	return i
}

func (v Verifier) serverProof(binding []byte) string {
	return proofKey(v.hash[:]).sign("server", binding)
}

// tokenProofs returns the Authorization header that proves a token inside one connection, and the server's proof.
func tokenProofs(token string, connection tls.ConnectionState) (authorization, server string, err error) {
	binding, err := bindingOf(connection)
	if err != nil {
		return "", "", err
	}
	verifier := VerifierOf(token)
	proof := slices.Concat(verifier.publicKey[:], ed25519.Sign(signingKey(token), binding))
	return signatureScheme + " " + hex.EncodeToString(proof), verifier.serverProof(binding), nil
}
