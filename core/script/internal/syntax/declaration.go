package syntax

import (
	"slices"
	"strings"

	"github.com/salient-net/salient/core/script/internal/diag"
)

var (
	exportAnnotations = strings.Fields(`export export_range export_enum export_flags export_exp_easing
		export_multiline export_placeholder export_storage export_custom export_file export_file_path export_dir
		export_global_file export_global_dir export_flags_2d_physics export_flags_2d_render export_flags_2d_navigation
		export_flags_3d_physics export_flags_3d_render export_flags_3d_navigation export_flags_avoidance`)
	groupAnnotations   = strings.Fields(`export_group export_subgroup export_category`)
	fileAnnotations    = strings.Fields(`tool icon static_unload`)
	warningAnnotations = strings.Fields(`warning_ignore warning_ignore_start warning_ignore_restore`)
)

// A classParser gathers the members of one class.
type classParser struct {
	*parser
	class  *Class
	isFile bool
	group  string
	// seen are the annotations of the whole file so far.
	seen []string
	// pending are the annotations that wait for their declaration, and pendingLine is the line of the first.
	pending     []*Annotation
	pendingLine int
}

func (p *parser) file(file *Class) {
	c := classParser{parser: p, class: file, isFile: true}
	p.lines(c.member)
	c.takePending(nil)
	// The file's own comment is the first that is above its members and that none of them has taken.
	last := p.tokens[len(p.tokens)-1].Line
	if len(file.Members) > 0 {
		last = file.Members[0].Pos().Line
	}
	for line := 1; line <= last && file.Doc == ""; line++ {
		file.Doc = p.docFrom(line)
	}
}

func (p *parser) annotation() *Annotation {
	t := p.advance()
	a := &Annotation{At: t.At, Name: t.text}
	if p.accept("(") {
		a.Args = p.arguments()
	}
	known := slices.Concat(exportAnnotations, groupAnnotations, fileAnnotations, warningAnnotations, []string{"abstract"})
	switch {
	case a.Name == "onready":
		p.fail(a.At, "@onready cannot be used, since the server has no scene tree; set the variable in a hook")
	case a.Name == "rpc":
		p.fail(a.At, "@rpc cannot be used; a mechanic's variables and signals reach the clients by themselves")
	case !slices.Contains(known, a.Name):
		p.fail(a.At, "the annotation @%s cannot be used%s", a.Name, diag.Suggest(a.Name, known))
	case slices.Contains(warningAnnotations, a.Name):
		p.checkWarnings(a)
	}
	return a
}

func (c *classParser) annotations() {
	for c.peek().kind == annotation {
		a := c.annotation()
		if c.pendingLine == 0 {
			c.pendingLine = a.Line
		}
		switch {
		case slices.Contains(groupAnnotations, a.Name):
			c.group, c.pendingLine = "", 0
			if len(a.Args) == 0 {
				c.fail(a.At, "@%s needs a name", a.Name)
			}
			if name, ok := a.Args[0].(*Literal); ok {
				c.group, _ = name.Value.(string)
			}
		case slices.Contains(fileAnnotations, a.Name):
			if !c.isFile || c.class.Name != "" || c.class.Extends != nil || c.class.Members != nil || slices.Contains(c.seen, a.Name) {
				c.fail(a.At, "@%s can be used once, before class_name and extends; move it to the top", a.Name)
			}
			c.seen = append(c.seen, a.Name)
		case !slices.Contains(warningAnnotations, a.Name):
			c.pending = append(c.pending, a)
		}
	}
}

// takePending gives a declaration the annotations before it.
func (c *classParser) takePending(member Node) {
	for _, a := range c.pending {
		applies := a.Name == "abstract"
		switch m := member.(type) {
		case *Variable:
			applies = !applies && !m.Constant && !m.Static && len(m.Annotations) == 0
			m.Annotations = append(m.Annotations, a)
		case *Function:
			m.Abstract = true
		case *Class:
			m.Abstract = true
		default:
			applies = false
		}
		if !applies {
			c.errors.Add(diag.Errorf(a.Pos(), "@%s does not apply to what follows it; remove it", a.Name))
		}
	}
	c.pending, c.pendingLine = nil, 0
}

func (c *classParser) member() {
	c.annotations()
	if c.atLineEnd() {
		return
	}
	start := c.peek()
	if c.pendingLine == 0 {
		c.pendingLine = start.Line
	}
	var member Node
	static := c.accept("static")
	switch _, isText := start.value.(string); {
	case c.accept("var"):
		v := c.variable(true)
		v.Static, v.Group = static, c.group
		v.Doc = c.doc(start.Line, c.pendingLine)
		member = v
	case c.accept("func"):
		member = c.function(static)
		c.doc(start.Line, c.pendingLine)
	case static:
		c.expected(`"var" or "func"`)
	case c.accept("const"):
		member = c.constant()
		c.doc(start.Line, c.pendingLine)
	case c.accept("signal"):
		member = c.signal(c.doc(start.Line, c.pendingLine))
	case c.accept("enum"):
		member = c.enum()
	case c.accept("class"):
		member = c.innerClass()
	case c.is("extends") || c.is("class_name"):
		c.header()
		c.takePending(c.class)
	case isText || c.is("pass"):
		c.advance()
	default:
		c.expected(`a declaration such as "var" or "func" (statements go inside a function)`)
	}
	c.takePending(member)
	if member != nil {
		c.class.Members = append(c.class.Members, member)
	}
}

func (c *classParser) header() {
	at := c.peek().At
	if len(c.class.Members) > 0 {
		c.fail(at, "%s must come before the other declarations; move it up", c.peek().text)
	}
	if c.accept("class_name") {
		if !c.isFile || c.class.Name != "" {
			c.fail(at, "class_name can only be used once, at the top of a file")
		}
		c.class.Name = c.name().text
	}
	if c.accept("extends") {
		c.extends(c.class)
	}
}

func (p *parser) extends(class *Class) {
	t := p.peek()
	if class.Extends != nil {
		p.fail(t.At, "a class can only extend one other; remove this")
	}
	class.Extends = &TypeName{At: t.At}
	if path, ok := t.value.(string); ok {
		p.advance()
		class.ExtendsPath = path
		if !p.accept(".") {
			return
		}
	}
	class.Extends.Path = p.dottedName()
}

func (p *parser) innerClass() *Class {
	name := p.name()
	c := classParser{parser: p, class: &Class{At: name.At, Name: name.text}}
	if p.accept("extends") {
		p.extends(c.class)
	}
	p.block(c.member)
	c.takePending(nil)
	return c.class
}

func (p *parser) dottedName() []string {
	path := []string{p.name().text}
	for p.accept(".") {
		path = append(path, p.name().text)
	}
	return path
}

func (p *parser) typeName() *TypeName {
	t := &TypeName{At: p.peek().At}
	if p.peek().kind != identifier {
		p.expected("a type")
	}
	t.Path = p.dottedName()
	if p.accept("[") {
		p.list("]", func() { t.Args = append(t.Args, &TypeName{At: p.peek().At, Path: p.dottedName()}) })
	}
	return t
}

// variable parses a name with its type and value. A member may also have accessors.
func (p *parser) variable(isMember bool) *Variable {
	name := p.name()
	v := &Variable{At: name.At, Name: name.text}
	after := p.second()
	accessorsFollow := isMember && (after.startsLine || after.text == "get" || after.text == "set")
	if !accessorsFollow && p.accept(":") {
		v.Infer = p.is("=")
		if !v.Infer {
			v.Type = p.typeName()
		}
	}
	if p.accept("=") {
		v.Value = p.expression()
	}
	if isMember && p.is(":") {
		p.block(func() { p.accessors(v) })
	}
	return v
}

func (p *parser) accessors(v *Variable) {
	if !p.is("get") && !p.is("set") {
		p.expected(`"get" or "set"`)
	}
	word := p.advance()
	slot := &v.Getter
	if word.text == "set" {
		slot = &v.Setter
	}
	if *slot != nil {
		p.fail(word.At, "%s already has a %ster; remove one", v.Name, word.text)
	}
	if p.accept("=") {
		name := p.name()
		*slot = &Identifier{name.At, name.text}
		if p.accept(",") && !p.atLineEnd() {
			p.accessors(v)
		}
		return
	}
	f := &Function{At: word.At, Name: "@" + v.Name + "_" + word.text + "ter"}
	if word.text == "set" {
		p.expect("(")
		name := p.name()
		f.Params = []*Variable{{At: name.At, Name: name.text}}
		p.expect(")")
	} else if p.accept("(") {
		p.expect(")")
	}
	f.Body = p.body()
	*slot = f
}

func (p *parser) constant() *Variable {
	v := p.variable(false)
	v.Constant = true
	if v.Value == nil {
		p.expected(`"=" and the constant's value`)
	}
	return v
}

func (p *parser) parameters() (params []*Variable) {
	p.list(")", func() {
		if p.is("...") {
			p.fail(p.peek().At, "a function cannot take any number of arguments; take an Array")
		}
		v := p.variable(false)
		if v.Value == nil && len(params) > 0 && params[len(params)-1].Value != nil {
			p.fail(v.At, "%s needs a default value, since the parameter before it has one", v.Name)
		}
		params = append(params, v)
	})
	return params
}

func (p *parser) signature(f *Function) {
	p.expect("(")
	f.Params = p.parameters()
	if !p.accept("->") {
		return
	}
	if p.is("void") {
		f.Result = &TypeName{At: p.advance().At, Path: []string{"void"}}
	} else {
		f.Result = p.typeName()
	}
}

func (c *classParser) function(static bool) *Function {
	name := c.name()
	f := &Function{At: name.At, Name: name.text, Static: static}
	c.signature(f)
	if !slices.ContainsFunc(c.pending, func(a *Annotation) bool { return a.Name == "abstract" }) {
		f.Body = c.body()
	}
	return f
}

func (p *parser) signal(doc string) *Signal {
	name := p.name()
	s := &Signal{At: name.At, Name: name.text, Doc: doc}
	if p.accept("(") {
		s.Params = p.parameters()
	}
	for _, param := range s.Params {
		if param.Value != nil {
			p.fail(param.At, "a signal's parameter cannot have a default value; remove it")
		}
	}
	return s
}

func (p *parser) enum() *Enum {
	e := &Enum{At: p.peek().At}
	if p.peek().kind == identifier {
		e.Name = p.name().text
	}
	p.lineStart = p.next // the brace may be on the next line
	p.expect("{")
	p.list("}", func() {
		name := p.name()
		v := &Variable{At: name.At, Name: name.text, Constant: true}
		if p.accept("=") {
			v.Value = p.expression()
		}
		e.Values = append(e.Values, v)
	})
	return e
}
