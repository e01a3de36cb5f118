package serialize

// A MarshalJSON method that hands its struct to encoding/json writes the
// write-only fields too. So its output is held against a mask: a schema of the
// type's shape whose only purpose is to carry the writeOnly marks.

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/lamina-http/lamina/internal/fields"
	"github.com/lamina-http/lamina/schema"
)

// secretsOf returns the mask of t, or nil if nothing in t is write-only.
func (a *assembler) secretsOf(t reflect.Type, p place) *schema.Schema {
	masks := map[reflect.Type]*schema.Schema{}
	var maskOf func(reflect.Type) *schema.Schema
	maskOf = func(t reflect.Type) *schema.Schema {
		if mask := masks[t]; mask != nil {
			return mask
		}
		mask := &schema.Schema{Ref: a.ownSecretsOf(t, p)}
		masks[t] = mask
		if layout, ok := fields.Optional(t); ok {
			mask.Ref = maskOf(layout.Elem)
			return mask
		}
		switch t.Kind() {
		case reflect.Pointer:
			mask.Ref = maskOf(t.Elem())
		case reflect.Slice, reflect.Array:
			mask.Items = maskOf(t.Elem())
		case reflect.Map:
			mask.AdditionalProperties = maskOf(t.Elem())
		case reflect.Struct:
			for _, f := range fields.Of(t) {
				member := &schema.Schema{WriteOnly: isWriteOnly(f), Ref: maskOf(f.Type)}
				mask.Properties = append(mask.Properties, schema.Property{Name: f.Name, Schema: member})
			}
			// A struct that embeds an Optional is written by the Optional's method.
			for f := range t.Fields() {
				if _, ok := fields.Optional(f.Type); ok && f.Anonymous {
					mask.AllOf = append(mask.AllOf, maskOf(f.Type))
				}
			}
		}
		return mask
	}
	return ifAnySecret(maskOf(t))
}

// ownSecretsOf returns the schema that t gives for itself, if that marks
// anything as write-only.
func (a *assembler) ownSecretsOf(t reflect.Type, p place) *schema.Schema {
	if !implements(t, providerType) {
		return nil
	}
	own, err := schema.ForType(t)
	if err != nil {
		a.misfit(fmt.Sprintf("cannot tell what is write-only in %v: %v", t, err), p)
		return nil
	}
	return ifAnySecret(own)
}

func ifAnySecret(mask *schema.Schema) *schema.Schema {
	for s := range mask.Walk() {
		if s.WriteOnly {
			return mask
		}
	}
	return nil
}

// withoutSecrets removes each member that any branch of the masks marks as write-only.
func withoutSecrets(v schema.Value, masks ...*schema.Schema) schema.Value {
	if v.Len() == 0 || len(masks) == 0 {
		return v
	}
	masks = withBranches(masks)
	if v.Kind() == schema.KindArray {
		items := make([]schema.Value, v.Len())
		for i, item := range v.Items() {
			items[i] = withoutSecrets(item, itemSchemas(masks, i)...)
		}
		return schema.Array(items...)
	}
	var kept []schema.Member
	for _, m := range v.Members() {
		if inner := memberSchemas(masks, m.Name); !marksWriteOnly(inner) {
			kept = append(kept, schema.Member{Name: m.Name, Value: withoutSecrets(m.Value, inner...)})
		}
	}
	return schema.Object(kept...)
}

// marksWriteOnly reports whether one of the schemas, or any branch of one, is write-only.
func marksWriteOnly(schemas []*schema.Schema) bool {
	return slices.ContainsFunc(withBranches(schemas), func(s *schema.Schema) bool { return s.WriteOnly })
}

// withBranches adds every schema that may apply to the same value.
func withBranches(schemas []*schema.Schema) []*schema.Schema {
	all := appendNew(nil, schemas...)
	for i := 0; i < len(all); i++ {
		s := all[i]
		all = appendNew(all, s.Ref, s.Then, s.Else)
		all = appendNew(appendNew(appendNew(all, s.AllOf...), s.AnyOf...), s.OneOf...)
	}
	return all
}

func appendNew(list []*schema.Schema, more ...*schema.Schema) []*schema.Schema {
	for _, s := range more {
		if s != nil && !slices.Contains(list, s) {
			list = append(list, s)
		}
	}
	return list
}
