package level

import "github.com/salient-net/salient/core/internal/bvh"

// Tree lets the tests count the work of queries.
func (l *Level) Tree() *bvh.Tree { return l.tree }
