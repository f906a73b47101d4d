// Package release holds the tests of the programs' archive and the images for this machine. Those of other
// platforms are tried before a release, by tools/scripts/check-release.
package release
