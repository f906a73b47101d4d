// Package docs has only tests. They check that every link, anchor and repository path in the Markdown
// files exists, that the docs which the code names exist, and that the index lists every page.
package docs
