package schema

import (
	"embed"
	"errors"
	"fmt"
	"strings"
)

// metaschemas holds the JSON Schema project's own metaschemas, without their
// prose, under the paths that they have on its site.
//
//go:embed metaschemas
var metaschemas embed.FS

// document is a JSON text that references can name.
type document struct {
	uri     string
	value   Value
	builtIn bool
}

// library is all that a reference can reach: the user's documents and the metaschemas.
type library struct {
	documents []document
	byURI     map[string]document
}

func newLibrary(supplied []suppliedDocument) (*library, error) {
	l := &library{byURI: map[string]document{}}
	for i, source := range supplied {
		if err := l.add(source); err != nil {
			if source.uri == "" {
				return nil, fmt.Errorf("supplied document %d: %w", i+1, err)
			}
			return nil, fmt.Errorf("supplied document %q: %w", source.uri, err)
		}
	}
	return l, nil
}

func (l *library) add(source suppliedDocument) error {
	value, err := parseValue(source.text)
	if err != nil {
		return err
	}
	uri, _, err := resolveURI(defaultBase, source.uri)
	if err != nil {
		return err
	}
	id, _ := value.Get("$id")
	ownURI, _, err := resolveURI(uri, id.Text())
	if err != nil {
		return err
	}
	if ownURI == defaultBase {
		return errors.New(`needs a URI or an "$id"`)
	}
	if uri == defaultBase {
		// The "$id" is now resolved; a relative one must not be resolved against itself.
		uri = ownURI
		_, anchor, _ := strings.Cut(id.Text(), "#")
		value = value.With("$id", String(ownURI+"#"+anchor))
	}
	doc := document{uri: uri, value: value}
	for _, name := range []string{uri, ownURI} {
		if rival, taken := l.byURI[name]; taken && !rival.value.Without("$id").Equal(value.Without("$id")) {
			return fmt.Errorf("a different document already has the id %q", displayURI(name))
		}
		l.byURI[name] = doc
	}
	l.documents = append(l.documents, doc)
	return nil
}

func (l *library) find(uri string) (document, bool) {
	if doc, found := l.byURI[uri]; found {
		return doc, true
	}
	name, standard := standardPath(uri)
	if !standard {
		return document{}, false
	}
	text, err := metaschemas.ReadFile("metaschemas/" + name + ".json")
	if err != nil {
		return document{}, false
	}
	value, err := parseValue(string(text))
	return document{uri: uri, value: value, builtIn: true}, err == nil
}

// standardPath returns the path of a URI on the standard's site.
func standardPath(uri string) (string, bool) {
	if name, found := strings.CutPrefix(uri, "https://json-schema.org/"); found {
		return name, true
	}
	return strings.CutPrefix(uri, "http://json-schema.org/")
}
