package schema

import (
	"fmt"
	"strings"
)

const metaschema2020 = "https://json-schema.org/draft/2020-12/schema"

type draft uint8

const (
	draftUnstated draft = iota // the spellings of both are read
	draft07
	draft2020
)

// vocabulary is a set of the groups of keywords that a metaschema can leave out.
type vocabulary uint8

const (
	vocabularyApplicator vocabulary = 1 << iota
	vocabularyUnevaluated
	vocabularyValidation
)

// dialect is what "$schema" decides.
type dialect struct {
	draft          draft
	without        vocabulary
	assertsFormats bool
	builtIn        bool // one of the standard's metaschemas, whose formats only annotate
}

func (d dialect) uses(v vocabulary) bool { return d.without&v == 0 }

// dialectOf reads a "$schema" that stands where outer is in force.
func (l *library) dialectOf(metaschema string, outer dialect) (dialect, error) {
	d := dialect{builtIn: outer.builtIn}
	var vocabularies Value
	// A user's metaschema names one of its own; a longer chain must be a loop.
	for range len(l.documents) + 1 {
		uri, _, err := resolveURI(defaultBase, metaschema)
		if err != nil {
			return d, err
		}
		if name, standard := standardPath(uri); standard {
			switch name {
			case "draft/2020-12/schema":
				d.draft = draft2020
			case "draft-07/schema", "draft-06/schema":
				d.draft = draft07
			case "schema":
			default:
				return d, fmt.Errorf("%q is not supported; use 2020-12 or draft-07", metaschema)
			}
			break
		}
		doc, found := l.byURI[uri]
		if !found {
			return d, fmt.Errorf("the metaschema %q is unknown; supply it with WithDocument", metaschema)
		}
		if vocabularies.IsNull() {
			vocabularies, _ = doc.value.Get("$vocabulary")
		}
		parent, found := doc.value.Get("$schema")
		if !found {
			break
		}
		metaschema = parent.Text()
	}
	return d.withVocabularies(vocabularies)
}

func (d dialect) withVocabularies(vocabularies Value) (dialect, error) {
	if vocabularies.Kind() == KindObject {
		d.without = vocabularyApplicator | vocabularyUnevaluated | vocabularyValidation
	}
	for _, member := range vocabularies.Members() {
		switch strings.TrimPrefix(member.Name, "https://json-schema.org/draft/2020-12/vocab/") {
		case "applicator":
			d.without &^= vocabularyApplicator
		case "unevaluated":
			d.without &^= vocabularyUnevaluated
		case "validation":
			d.without &^= vocabularyValidation
		case "format-assertion":
			d.assertsFormats = true
		case "core", "meta-data", "format-annotation", "content":
		default:
			if member.Value.Bool() {
				return d, fmt.Errorf("the metaschema requires the unknown vocabulary %q", member.Name)
			}
		}
	}
	return d, nil
}
