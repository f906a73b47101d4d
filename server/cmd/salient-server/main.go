// Command salient-server runs a headless server with the built-in modes.
package main

import "github.com/salient-net/salient/server"

func main() { server.Main() }
