package schema

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/lamina-http/lamina/internal/pointer"
)

// Parse reads a JSON Schema document: 2020-12, or draft-07 if "$schema" says so.
// Without "$schema" it takes the spellings of both.
//
// It refuses what it could not enforce: a malformed keyword, a reference that
// leads nowhere or only back to itself, a pattern with lookaround, another draft.
// The error names the place in the document.
func Parse(doc []byte, opts ...Option) (*Schema, error) {
	s, err := parseDocument(string(doc), newConfig(opts))
	if err != nil {
		return nil, fmt.Errorf("schema: %w", err)
	}
	return s, nil
}

// parseDocument works in three passes: it reads every node, then resolves the
// references (which may read more documents), then settles the dynamic ones.
func parseDocument(text string, config *config) (*Schema, error) {
	value, err := parseValue(text)
	if err != nil {
		return nil, err
	}
	library, err := newLibrary(config.documents)
	if err != nil {
		return nil, err
	}
	p := newParser(config, library)
	root, err := p.readDocument(document{uri: defaultBase, value: value})
	if err != nil {
		return nil, err
	}
	if err := p.resolveReferences(); err != nil {
		return nil, err
	}
	if root, err = p.settleDynamicReferences(root); err != nil {
		return nil, err
	}
	if loop := findLoop(root); loop != nil {
		return nil, p.places[loop].fail(errors.New("references lead back here without moving into a property or an item"))
	}
	return root, nil
}

type parser struct {
	config     *config
	library    *library
	resources  map[string]*resource
	nodes      map[identity]*Schema // of the objects read so far, but for empty ones
	places     map[*Schema]place
	references []reference
	dynamic    map[*Schema]dynamicReference
}

func newParser(config *config, library *library) *parser {
	return &parser{
		config:    config,
		library:   library,
		resources: map[string]*resource{},
		nodes:     map[identity]*Schema{},
		places:    map[*Schema]place{},
		dynamic:   map[*Schema]dynamicReference{},
	}
}

// resource is a document, or a part of one with an "$id" of its own.
type resource struct {
	uri            string
	value          Value
	root           *Schema
	anchors        map[string]*Schema
	dynamicAnchors map[string]*Schema
}

// place is where a node stands, and what it inherits there.
type place struct {
	document string
	path     *pathStep
	resource *resource
	dialect  dialect
}

type pathStep struct {
	parent *pathStep
	token  string
}

func (at place) child(token string) place {
	at.path = &pathStep{at.path, token}
	return at
}

// placedError is an error that already says where it arose.
type placedError struct{ error }

func (e placedError) Unwrap() error { return e.error }

func (at place) fail(err error) error {
	if errors.As(err, new(placedError)) {
		return err
	}
	var location string
	for step := at.path; step != nil; step = step.parent {
		location = "/" + pointer.Escape(step.token) + location
	}
	return placedError{fmt.Errorf("at %s#%s: %w", displayURI(at.document), location, err)}
}

func (p *parser) readDocument(doc document) (*Schema, error) {
	top := newResource(doc.uri, doc.value)
	root, err := p.read(doc.value, place{document: doc.uri, resource: top, dialect: dialect{builtIn: doc.builtIn}})
	if err != nil {
		return nil, err
	}
	// Under the address it came by, the document is the resource that its "$id" made.
	top = p.places[root].resource
	top.root = root
	if p.resources[doc.uri] == nil {
		p.resources[doc.uri] = top
	}
	if root.Name == "" {
		root.Name = nameFromURI(doc.uri)
	}
	return root, nil
}

func newResource(uri string, value Value) *resource {
	return &resource{uri: uri, value: value, anchors: map[string]*Schema{}, dynamicAnchors: map[string]*Schema{}}
}

func (p *parser) read(v Value, at place) (*Schema, error) {
	s := &Schema{}
	if v.Kind() == KindBool {
		s.Never, p.places[s] = !v.Bool(), at
		return s, nil
	}
	if v.Kind() != KindObject {
		return nil, at.fail(fmt.Errorf("a schema must be an object or a boolean, not %s", v.Kind()))
	}
	if v.Len() > 0 {
		if known := p.nodes[v.identity()]; known != nil {
			return known, nil
		}
		p.nodes[v.identity()] = s
	}
	at, err := p.identify(s, v, at)
	if err != nil {
		return nil, err
	}
	p.places[s] = at
	return s, p.readKeywords(s, v, at)
}

// identify reads the keywords that name s or change how the others are read.
func (p *parser) identify(s *Schema, v Value, at place) (place, error) {
	for _, keyword := range [...]string{"$schema", "$id", "$anchor", "$dynamicAnchor"} {
		value, present := v.Get(keyword)
		if !present {
			continue
		}
		var text string
		err := readString(&text, value)
		switch {
		case err != nil:
		case keyword == "$schema":
			at.dialect, err = p.library.dialectOf(text, at.dialect)
		case keyword == "$id":
			at.resource, err = p.readID(s, v, text, at)
		case keyword == "$dynamicAnchor":
			at.resource.dynamicAnchors[text] = s
			fallthrough
		default:
			err = at.resource.addAnchor(text, s)
		}
		if err != nil {
			return at, at.child(keyword).fail(err)
		}
	}
	return at, nil
}

// readID returns the resource that s belongs to.
func (p *parser) readID(s *Schema, v Value, id string, at place) (*resource, error) {
	if _, refers := v.Get("$ref"); refers && at.dialect.draft == draft07 && at.path != nil {
		return at.resource, nil // in draft-07 it does not move the base of the reference beside it
	}
	uri, anchor, err := resolveURI(at.resource.uri, id)
	if err != nil {
		return nil, err
	}
	home := at.resource
	if uri != home.uri || at.path == nil {
		home = newResource(uri, v)
		home.root, s.Name = s, nameFromURI(uri)
		if rival := p.resources[uri]; rival == nil {
			p.resources[uri] = home
		} else if !rival.value.Equal(v) {
			return nil, fmt.Errorf("two different schemas have the id %q", displayURI(uri))
		}
	}
	// Generators write a node's own JSON Pointer here, which names nothing new.
	if anchor == "" || anchor[0] == '/' {
		return home, nil
	}
	return home, home.addAnchor(anchor, s)
}

func (r *resource) addAnchor(name string, s *Schema) error {
	if rival := r.anchors[name]; rival != nil && rival != s {
		return fmt.Errorf("two schemas have the anchor %q", name)
	}
	r.anchors[name] = s
	return nil
}

// defaultBase stands in for the address of a document that has none, so that
// relative ids such as "user" resolve against each other.
const defaultBase = "supplied:///"

func displayURI(uri string) string { return strings.TrimPrefix(uri, defaultBase) }

func nameFromURI(uri string) string {
	_, name := path.Split(uri)
	name = name[strings.LastIndexByte(name, ':')+1:]
	return strings.TrimSuffix(strings.TrimSuffix(name, ".json"), ".schema")
}

// resolveURI returns the absolute form of ref, and apart from it the decoded fragment.
func resolveURI(base, ref string) (uri, fragment string, err error) {
	address, fragment, _ := strings.Cut(ref, "#")
	if fragment, err = url.PathUnescape(fragment); err != nil {
		return "", "", fmt.Errorf("%q is not a URI: %w", ref, err)
	}
	if address == "" {
		return base, fragment, nil
	}
	from, err := url.Parse(base)
	if err != nil {
		return "", "", err
	}
	to, err := from.Parse(address)
	if err != nil {
		return "", "", fmt.Errorf("%q is not a URI: %w", ref, errors.Unwrap(err))
	}
	return to.String(), fragment, nil
}
