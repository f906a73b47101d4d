// Package layout has only tests. They hold the repository to the structure that
// docs/concepts/architecture.md describes.
package layout
