// Package chaos has only tests: the whole-system simulation. One seed decides a match between the real server session
// and real client sessions, over ENet and encryption in virtual time, and all that goes wrong in it: bad links, new
// addresses, freezes and restarts. What each client shows and is told is checked against what the server did, both
// while faults are injected and after they have stopped.
package chaos
