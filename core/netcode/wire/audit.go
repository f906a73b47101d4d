package wire

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

const (
	// AuditPaths is how many paths one Audit holds.
	AuditPaths = 48
	// AuditWindow is how many Audits may be unanswered.
	AuditWindow = 8
)

// A Nonce is a random value that keeps one connection's proofs from being replayed on another.
type Nonce [16]byte

// A Digest proves that a client knows a file's hash. Zero says that it has no such file.
type Digest [16]byte

// Prove returns the digest of a file.
func (n Nonce) Prove(path string, hash Hash) Digest {
	mac := hmac.New(sha256.New, n[:])
	mac.Write(append(hash[:], path...))
	return Digest(mac.Sum(nil))
}

// Audit asks for proof of some files. Decoding does not validate its paths, so that the client can say what is wrong
// with one. A decoded one's Paths may be kept.
type Audit struct {
	Nonce Nonce
	Paths []string
}

func (*Audit) header() (schema.Kind, transport.Channel) { return schema.KindAudit, transport.Reliable }

func (m *Audit) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	e.offsets = e.offsets[:0]
	for _, path := range m.Paths {
		e.offsets = append(e.offsets, b.CreateString(path))
	}
	paths := b.CreateVectorOfTables(e.offsets)
	nonce := b.CreateByteVector(m.Nonce[:])
	schema.AuditStart(b)
	schema.AuditAddNonce(b, nonce)
	schema.AuditAddPaths(b, paths)
	return schema.AuditEnd(b)
}

func (m *Audit) read(body []byte) error {
	var t schema.Audit
	t.Init(schema.Root(body))
	if err := checkLimit("paths", t.PathsLength(), AuditPaths); err != nil {
		return err
	}
	if t.PathsLength() < 1 || t.NonceLength() != len(Nonce{}) {
		return errors.New("no paths, or a nonce of the wrong length")
	}
	*m = Audit{Nonce(t.NonceBytes()), make([]string, t.PathsLength())}
	for i := range m.Paths {
		m.Paths[i] = string(t.Paths(i))
	}
	return nil
}

// Proof answers an Audit.
type Proof struct{ Digests []Digest }

func (*Proof) header() (schema.Kind, transport.Channel) { return schema.KindProof, transport.Reliable }

func (m *Proof) build(e *Encoder) flatbuffers.UOffsetT {
	var joined []byte
	for _, digest := range m.Digests {
		joined = append(joined, digest[:]...)
	}
	digests := e.builder.CreateByteVector(joined)
	schema.ProofStart(e.builder)
	schema.ProofAddDigests(e.builder, digests)
	return schema.ProofEnd(e.builder)
}

func (m *Proof) read(body []byte) error {
	var t schema.Proof
	t.Init(schema.Root(body))
	m.Digests = m.Digests[:0]
	for digest := range slices.Chunk(t.DigestsBytes(), len(Digest{})) {
		if len(digest) != len(Digest{}) {
			return errors.New("a digest is cut short")
		}
		m.Digests = append(m.Digests, Digest(digest))
	}
	return checkLimit("digests", len(m.Digests), AuditPaths)
}
