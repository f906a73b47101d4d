// Package netnstest gives a test its own Linux network namespace, in which it may listen on every address,
// change the machine's address, and build a local network.
//
// Its API is not stable: only other parts of Salient should import it.
package netnstest
