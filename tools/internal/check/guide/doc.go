// Package guide has only a test. It follows docs/tutorials/adding-a-mechanic.md, to keep that true.
package guide
