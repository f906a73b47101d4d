//go:build !windows

package udp

var openConn = openNetConn
