// Package netnstest gives a test a Linux network namespace of its own, in which it may listen on every address
// and change the machine's.
//
// Its API is not stable: only other parts of Salient should import it.
package netnstest
