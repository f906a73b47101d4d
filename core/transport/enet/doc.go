// Package enet owns connections and channels: it is a transport.Host on libenet, and the one
// package of core that uses cgo.
//
// ENet does no I/O here and reads no clock. The package supplies ENet's platform layer, backed by
// batches in memory, and Go moves the datagrams between those and a transport.Socket, crossing cgo
// once for each Poll or Flush. So the real library runs over any socket, in real or virtual time,
// and speaks the same protocol as a stock ENet.
//
// Nothing here is cryptography. Package secure encrypts the messages, and hands each connection a
// transport.Authenticator for its datagrams.
//
// Its API is not stable: only other parts of Salient should import it.
package enet

// MaxPeers is the most connections that ENet's protocol can number.
const MaxPeers = 4095
