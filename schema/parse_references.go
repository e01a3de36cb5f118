package schema

import (
	"fmt"
	"strconv"

	"github.com/lamina-http/lamina/internal/pointer"
)

// reference is a "$ref" or a "$dynamicRef" that waits for every node to be read.
type reference struct {
	from    *Schema
	target  string
	at      place
	dynamic bool
}

func (p *parser) resolveReferences() error {
	// Resolving may read more documents, which add to the list.
	for i := 0; i < len(p.references); i++ {
		ref := p.references[i]
		if err := p.resolve(ref); err != nil {
			return ref.at.fail(err)
		}
	}
	return nil
}

func (p *parser) resolve(ref reference) error {
	uri, fragment, err := resolveURI(ref.at.resource.uri, ref.target)
	if err != nil {
		return err
	}
	home := ref.at.resource
	if uri != home.uri {
		if home, err = p.findResource(uri); err != nil {
			return err
		}
	}
	target := home.anchors[fragment]
	if fragment == "" || fragment[0] == '/' {
		if target, err = p.follow(home, fragment); err != nil {
			return err
		}
	}
	switch {
	case target == nil:
		return fmt.Errorf("the reference %q leads to nothing in its document", ref.target)
	case !ref.dynamic:
		ref.from.Ref = target
	case home.dynamicAnchors[fragment] == target:
		p.dynamic[ref.from] = dynamicReference{anchor: fragment, fallback: target}
	default:
		p.dynamic[ref.from] = dynamicReference{fallback: target}
	}
	return nil
}

func (p *parser) findResource(uri string) (*resource, error) {
	if known := p.resources[uri]; known != nil {
		return known, nil
	}
	doc, found := p.library.find(uri)
	if !found {
		doc, found = p.findEmbedding(uri)
	}
	if !found {
		return nil, fmt.Errorf("no document has the id %q; nothing is fetched, so supply it with WithDocument", displayURI(uri))
	}
	root, err := p.readDocument(doc)
	if err != nil {
		return nil, err
	}
	if p.resources[uri] == nil {
		p.resources[uri] = p.places[root].resource
	}
	return p.resources[uri], nil
}

// findEmbedding returns the supplied document that has uri as an inner "$id".
func (p *parser) findEmbedding(uri string) (document, bool) {
	for _, doc := range p.library.documents {
		trial := newParser(p.config, p.library)
		// A fault counts only in the document that is wanted, which is read again.
		_, _ = trial.readDocument(doc)
		if trial.resources[uri] != nil {
			return doc, true
		}
	}
	return document{}, false
}

// follow returns the schema at a JSON Pointer in home, or nil.
func (p *parser) follow(home *resource, fragment string) (*Schema, error) {
	tokens, err := pointer.Split(fragment)
	if err != nil || len(tokens) == 0 {
		return home.root, err
	}
	v, at := home.value, p.places[home.root]
	for _, token := range tokens {
		var found bool
		if v, found = stepInto(v, token); !found {
			return nil, nil
		}
		at = at.child(token)
		if known := p.nodes[v.identity()]; known != nil {
			at = p.places[known]
		}
	}
	if known := p.nodes[v.identity()]; known != nil {
		return known, nil
	}
	// The target lies under a keyword that is not ours, as in an OpenAPI document.
	target, err := p.read(v, at)
	if err == nil {
		target.Name = tokens[len(tokens)-1]
	}
	return target, err
}

func stepInto(v Value, token string) (Value, bool) {
	if v.Kind() != KindArray {
		return v.Get(token)
	}
	i, err := strconv.Atoi(token)
	if err != nil || i < 0 || i >= v.Len() || strconv.Itoa(i) != token {
		return Value{}, false
	}
	return v.Items()[i], true
}
