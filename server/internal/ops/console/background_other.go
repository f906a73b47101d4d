//go:build !unix

package console

// keepRunningInBackground does nothing, as only Unix suspends a job that reads its terminal.
func keepRunningInBackground() {}
