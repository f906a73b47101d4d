// Package guide has only a test. It follows docs/adding-a-mechanic.md, to keep that true.
package guide
