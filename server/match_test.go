//go:build cgo

package server_test
