package lan

import "testing"

func FuzzProbesAndReplies(f *testing.F) {
	asked := nonce{1, 2, 3}
	f.Add(encodeProbe(asked))
	f.Add(encodeProbe(asked)[:probeBytes-1])
	f.Add(encodeReply(asked, serverID{4}))
	f.Fuzz(func(t *testing.T, datagram []byte) {
		n, isProbe := decodeProbe(datagram)
		if isProbe && 16*(len(encodeReply(n, serverID{}))+48) > len(datagram)+48 {
			t.Fatalf("16 servers would amplify %q", datagram)
		}
		id, isReply := decodeReply(datagram, asked)
		if reply := encodeReply(asked, id); isReply && (isProbe || string(datagram[:len(reply)]) != string(reply)) {
			t.Fatalf("%q is taken for a reply", datagram)
		}
	})
}
