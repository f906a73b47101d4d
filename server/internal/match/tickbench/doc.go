// Package tickbench holds the benchmarks of a whole tick, and the tests that guard its cost by counts.
// They replay recorded fights to a real session: every message that its clients would send goes in, and
// every snapshot comes out. Sockets and encryption are left out.
package tickbench
