package wire

import (
	"errors"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// Challenge asks for proof of the password.
type Challenge struct{}

func (*Challenge) header() (schema.Kind, transport.Channel) {
	return schema.KindChallenge, transport.Reliable
}

func (*Challenge) build(e *Encoder) flatbuffers.UOffsetT {
	schema.ChallengeStart(e.builder)
	return schema.ChallengeEnd(e.builder)
}

func (*Challenge) read(body []byte) error {
	var t schema.Challenge
	t.Init(schema.Root(body))
	return nil
}

// Response answers a Challenge.
type Response struct{ Password credential.PasswordProof }

func (*Response) header() (schema.Kind, transport.Channel) {
	return schema.KindResponse, transport.Reliable
}

func (m *Response) build(e *Encoder) flatbuffers.UOffsetT {
	proof := e.builder.CreateByteVector(m.Password[:])
	schema.ResponseStart(e.builder)
	schema.ResponseAddPasswordProof(e.builder, proof)
	return schema.ResponseEnd(e.builder)
}

func (m *Response) read(body []byte) error {
	var t schema.Response
	t.Init(schema.Root(body))
	proof := t.PasswordProofBytes()
	if len(proof) != len(m.Password) {
		return errors.New("a password's proof has the wrong length")
	}
	m.Password = credential.PasswordProof(proof)
	return nil
}
