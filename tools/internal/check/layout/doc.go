// Package layout has only tests. They check that the repository has the structure that docs/concepts/architecture.md
// describes.
package layout
