package openapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/lamina-http/lamina/schema"
)

type builder struct {
	document
	schemas *schema.Components
	shapes  map[string]template // the first template of each shape
	ids     map[string]string   // the origin of each operation id
}

// Build returns the document as indented JSON, or every mistake that would make
// it invalid. The same input gives the same bytes. Named schemas become
// components, and two that differ under one name are told apart by a number.
func Build(info Info, operations []Operation) ([]byte, error) {
	b := &builder{
		document: document{OpenAPI: "3.1.0", Info: infoObject{info.Title, info.Version, info.Description},
			Servers: info.Servers, Tags: info.Tags, Paths: map[string]map[string]*operationObject{}},
		schemas: schema.NewComponents("#/components/schemas/"),
		shapes:  map[string]template{},
		ids:     map[string]string{},
	}
	mistakes := []error{b.readInfo(info)}
	for _, op := range operations {
		if err := b.add(op); err != nil {
			mistakes = append(mistakes, fmt.Errorf("%s: %w", op.origin(), err))
		}
	}
	if err := errors.Join(mistakes...); err != nil {
		return nil, err
	}
	b.Components.Schemas = b.schemas.Schemas()

	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(b.document); err != nil {
		return nil, fmt.Errorf("openapi: %w", err)
	}
	return out.Bytes(), nil
}

func (op *Operation) origin() string {
	return strings.TrimPrefix(op.Source+": "+op.Method+" "+op.Path, ": ")
}

func (b *builder) add(op Operation) (err error) {
	method := strings.ToLower(op.Method)
	if !slices.Contains([]string{"get", "put", "post", "delete", "options", "head", "patch", "trace"}, method) {
		return errors.New("OpenAPI 3.1 has no such method; leave the operation out")
	}
	own, err := parseTemplate(op.Path)
	if err != nil {
		return err
	}
	// OpenAPI allows one template of a shape. Names are not sent, so the first's serve for all.
	if _, known := b.shapes[own.shape]; !known {
		b.shapes[own.shape], b.Paths[own.text] = own, map[string]*operationObject{}
	}
	path := b.shapes[own.shape]
	if rival := b.Paths[path.text][method]; rival != nil {
		return fmt.Errorf("OpenAPI cannot tell it from %s; hide one of them", rival.origin)
	}
	if rival, taken := b.ids[op.ID]; taken && op.ID != "" {
		return fmt.Errorf("the operation id %q is also that of %s; rename one", op.ID, rival)
	}
	out := &operationObject{ID: op.ID, Summary: op.Summary, Description: op.Description, Deprecated: op.Deprecated, origin: op.origin()}
	b.ids[op.ID], b.Paths[path.text][method] = out.origin, out
	for _, tag := range op.Tags {
		if !slices.Contains(out.Tags, tag) {
			out.Tags = append(out.Tags, tag)
		}
	}
	if out.Security, err = b.security(op.Security); err != nil {
		return err
	}
	if out.Parameters, err = b.parameters(op.Parameters, own, path); err != nil {
		return err
	}
	if len(op.Body) > 0 {
		out.RequestBody = &bodyObject{op.BodyRequired, b.content(op.Body)}
	}
	out.Responses, err = b.responses(op.Responses)
	return err
}

func (b *builder) content(content Content) map[string]mediaObject {
	out := map[string]mediaObject{}
	// Sorted, since the order of adding decides which of two namesakes gets a number.
	for _, mediaType := range slices.Sorted(maps.Keys(content)) {
		var media mediaObject
		if s := content[mediaType]; s != nil {
			media.Schema = new(b.schemas.Add(s))
		}
		out[mediaType] = media
	}
	return out
}

func (b *builder) responses(responses map[string]Content) (map[string]responseObject, error) {
	out := map[string]responseObject{}
	for _, status := range slices.Sorted(maps.Keys(responses)) {
		key, description := "default", "Any other reply"
		if status != key {
			key = strings.ToUpper(status)
			code, _ := strconv.Atoi(strings.Replace(key, "XX", "00", 1))
			if len(key) != 3 || code < 100 || code > 599 {
				return nil, fmt.Errorf(`%q is no response status; use one like "200", "2xx" or "default"`, status)
			}
			description = [...]string{1: "Information", "Success", "Redirection", "Client error", "Server error"}[code/100]
			if !strings.HasSuffix(key, "XX") {
				description = cmp.Or(http.StatusText(code), description)
			}
		}
		out[key] = responseObject{description, b.content(responses[status])}
	}
	return out, nil
}
