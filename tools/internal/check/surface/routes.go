package surface

import (
	"fmt"
	"go/ast"
	"go/types"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/salient-net/salient/tools/internal/check/gosource"
)

// OpenAPI lists the routes of an OpenAPI file, with their parameters and the fields of their bodies.
func OpenAPI(label, file string) ([]string, error) {
	document, err := openapi3.NewLoader().LoadFromFile(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	var lines []string
	for route, item := range document.Paths.Map() {
		for method, operation := range item.Operations() {
			name := label + " " + route + " " + method
			lines = append(lines, name)
			for _, p := range operation.Parameters {
				lines = append(lines, fmt.Sprintf("%s takes %s in the %s", name, p.Value.Name, p.Value.In))
			}
			if body := operation.RequestBody; body != nil {
				lines = appendBody(lines, name+" takes", body.Value.Content)
			}
			if done := operation.Responses.Status(200); done != nil {
				lines = appendBody(lines, name+" gives", done.Value.Content)
			}
		}
	}
	for name, schema := range document.Components.Schemas {
		lines = appendFields(lines, label+" "+name, schema.Value)
	}
	return lines, nil
}

func appendBody(lines []string, name string, content openapi3.Content) []string {
	if body := content.Get("application/json"); body != nil {
		return appendSchema(lines, name, body.Schema)
	}
	return lines
}

func appendSchema(lines []string, name string, schema *openapi3.SchemaRef) []string {
	if schema.Ref != "" {
		return append(lines, name+": "+path.Base(schema.Ref))
	}
	return appendFields(lines, name, schema.Value)
}

func appendFields(lines []string, name string, schema *openapi3.Schema) []string {
	if schema.Type != nil {
		lines = append(lines, name+": "+strings.Join(schema.Type.Slice(), " or "))
	}
	for key, field := range schema.Properties {
		lines = appendSchema(lines, name+"."+key, field)
	}
	for _, part := range schema.AllOf {
		lines = appendSchema(lines, name, part)
	}
	if schema.Items != nil {
		lines = appendSchema(lines, name+"[]", schema.Items)
	}
	return lines
}

var pattern = regexp.MustCompile(`^(?:(GET|POST|PUT|PATCH|DELETE) (/\S*)|(/v1/\S*))$`)

// Routes lists the patterns of net/http, such as "GET /healthz", and the paths under /v1 among a
// package's strings.
func Routes(label string, p *gosource.Package) (lines []string) {
	for _, file := range p.Files {
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok {
				text, _ := strconv.Unquote(literal.Value)
				if route := pattern.FindStringSubmatch(text); route != nil {
					lines = append(lines, strings.TrimSpace(label+" "+route[2]+route[3]+" "+route[1]))
				}
			}
		}
	}
	return lines
}

// JSONKeys lists the keys that a package's structs have in JSON.
func JSONKeys(label string, p *gosource.Package) (lines []string) {
	for expression, value := range p.Info.Types {
		if _, declared := expression.(*ast.StructType); declared {
			s := value.Type.(*types.Struct)
			for i := range s.NumFields() {
				if key := keyOf(s.Tag(i), "json"); key != "" {
					lines = append(lines, label+" JSON key "+key)
				}
			}
		}
	}
	return lines
}
