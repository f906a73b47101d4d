package rules

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// places knows where each dotted key of a document first appears.
type places struct {
	document []byte
	offsets  map[string]int
}

// locate takes a document that is known to parse.
func locate(document []byte) places {
	p := places{document, map[string]int{}}
	var parser unstable.Parser
	parser.Reset(document)
	table := ""
	for parser.NextExpression() {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			p.add(table, node)
		} else {
			table = p.add("", node)
		}
	}
	return p
}

func (p places) add(key string, node *unstable.Node) string {
	for parts := node.Key(); parts.Next(); {
		key = join(key, string(parts.Node().Data))
		if _, known := p.offsets[key]; !known {
			p.offsets[key] = int(parts.Node().Raw.Offset)
		}
	}
	if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable {
		for children := node.Value().Children(); children.Next(); {
			p.add(key, children.Node())
		}
	}
	return key
}

func join(table, key string) string {
	if table == "" {
		return key
	}
	return table + "." + key
}

// of returns the line of a key, or else of the nearest table or list that holds it; or 0.
func (p places) of(key string) int {
	for key != "" {
		if offset, known := p.offsets[key]; known {
			return 1 + bytes.Count(p.document[:offset], []byte("\n"))
		}
		key = key[:max(strings.LastIndexAny(key, ".["), 0)]
	}
	return 0
}

// ordered returns a table's keys as the document has them.
func (p places) ordered(table string, values map[string]any) []string {
	keys := slices.Sorted(maps.Keys(values))
	slices.SortStableFunc(keys, func(a, b string) int { return p.offsets[join(table, a)] - p.offsets[join(table, b)] })
	return keys
}
