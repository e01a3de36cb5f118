package schema

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lamina-http/lamina/internal/decimal"
)

// tagRule is a tag that this package reads.
type tagRule struct {
	keyword string
	kind    Kind // the kind of value that it constrains; KindNull for any
	isText  bool // taken as it stands, not read as JSON
}

var tagRules = [...]tagRule{
	{"minLength", KindString, false}, {"maxLength", KindString, false},
	{"pattern", KindString, true}, {"format", KindNull, true},
	{"minimum", KindNumber, false}, {"maximum", KindNumber, false},
	{"exclusiveMinimum", KindNumber, false}, {"exclusiveMaximum", KindNumber, false},
	{"multipleOf", KindNumber, false},
	{"minItems", KindArray, false}, {"maxItems", KindArray, false}, {"uniqueItems", KindArray, false},
	{"minProperties", KindObject, false}, {"maxProperties", KindObject, false},
	{"additionalProperties", KindObject, false},
	{"enum", KindNull, true}, {"default", KindNull, true},
	{"title", KindNull, true}, {"description", KindNull, true}, {"deprecated", KindNull, false},
	{"readOnly", KindNull, false}, {"writeOnly", KindNull, false}, {"required", KindNull, false},
}

type tag struct {
	tagRule
	text string
}

func (t tag) fail(err error) error { return fmt.Errorf("tag %s:%q: %w", t.keyword, t.text, err) }

// value returns the tag as the keyword's value; what is not JSON stays text, for
// the keyword to refuse.
func (t tag) value() Value {
	if v, err := parseValue(t.text); err == nil && !t.isText {
		return v
	}
	return String(t.text)
}

// parseTags returns the tags of ours on a field. Unlike reflect's Lookup it
// reports a malformed one, which would otherwise be a rule silently lost.
func parseTags(source reflect.StructTag) ([]tag, error) {
	var tags []tag
	for rest := strings.TrimSpace(string(source)); rest != ""; rest = strings.TrimSpace(rest) {
		key, after, _ := strings.Cut(rest, ":")
		quoted, err := strconv.QuotedPrefix(after)
		if err != nil || quoted[0] != '"' || strings.ContainsAny(key, ` ,"`) {
			return nil, fmt.Errorf(`malformed tag %#q: write key:"value", with spaces between tags and backslashes doubled`, rest)
		}
		rest = after[len(quoted):]
		i := slices.IndexFunc(tagRules[:], func(rule tagRule) bool { return strings.EqualFold(rule.keyword, key) })
		switch {
		case i < 0:
			continue
		case tagRules[i].keyword != key:
			return nil, fmt.Errorf("the tag %s is spelled %s", key, tagRules[i].keyword)
		case slices.ContainsFunc(tags, func(earlier tag) bool { return earlier.keyword == key }):
			return nil, fmt.Errorf("the tag %s appears twice", key)
		}
		text, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
		tags = append(tags, tag{tagRules[i], text})
	}
	return tags, nil
}

// takeFlag removes a true-or-false tag from tags.
func takeFlag(tags []tag, keyword string) (rest []tag, flag Optional[bool], err error) {
	i := slices.IndexFunc(tags, func(t tag) bool { return t.keyword == keyword })
	if i < 0 {
		return tags, flag, nil
	}
	if err := readBool(&flag.Value, tags[i].value()); err != nil {
		return nil, flag, tags[i].fail(err)
	}
	return slices.Delete(tags, i, i+1), Some(flag.Value), nil
}

// tagTarget is what the tags of one field are applied to.
type tagTarget struct {
	base     *Schema // of the type alone
	rules    *Schema // takes the keywords that assert
	notes    *Schema // takes the annotations
	goType   reflect.Type
	nullable bool
}

// types returns what the field's type allows.
func (target tagTarget) types() Types {
	s := target.base
	for s.Types == 0 && s.Ref != nil {
		s = s.Ref
	}
	return s.Types
}

// applyStructTags reads the tags of a blank field, which speak of the struct itself.
func (r *reflector) applyStructTags(s *Schema, t reflect.Type, source reflect.StructTag) error {
	tags, err := parseTags(source)
	if err != nil {
		return err
	}
	tags, open, err := takeFlag(tags, "additionalProperties")
	if err != nil {
		return err
	}
	if !open.Or(true) {
		s.AdditionalProperties = &Schema{Never: true}
	}
	return r.applyTags(tagTarget{base: s, rules: s, notes: s, goType: t}, tags)
}

func (r *reflector) applyTags(target tagTarget, tags []tag) error {
	for _, t := range tags {
		if err := r.applyTag(target, t); err != nil {
			return t.fail(err)
		}
	}
	if target.notes.ReadOnly && target.notes.WriteOnly {
		return errors.New("the tags readOnly and writeOnly exclude each other")
	}
	return checkBounds(target.rules)
}

func (r *reflector) applyTag(target tagTarget, t tag) error {
	if t.kind != KindNull && !target.types().Allows(t.kind) {
		return fmt.Errorf("applies to type %s, but the field's JSON is of type %s", t.kind, target.types())
	}
	switch t.keyword {
	case "additionalProperties":
		return errors.New("belongs on a blank field of the struct itself: _ struct{}")
	case "required":
		return errors.New("belongs on a named field")
	case "format":
		return r.applyFormat(target, t.text)
	case "enum":
		return target.applyEnum(t.text)
	case "default":
		v, err := target.literal(t.text)
		target.notes.Default = &v
		return err
	case "deprecated":
		if err := readBool(new(bool), t.value()); err != nil {
			return err
		}
	}
	if err := readAssertion(target.rules, t.keyword, t.value()); !errors.Is(err, errOtherKeyword) {
		return errors.Join(err, target.checkNarrows())
	}
	target.notes.Annotations = slices.Clip(target.notes.Annotations)
	return readAnnotation(target.notes, t.keyword, t.value())
}

func (r *reflector) applyFormat(target tagTarget, name string) error {
	if target.goType == reflect.TypeFor[time.Time]() && name != "date-time" {
		return errors.New("a time.Time is always a date-time; use a string or a type of your own")
	}
	// A number may carry a format that only annotates, as OpenAPI's int64 does.
	err := r.config.setFormat(target.rules, name, false)
	if err == nil && !target.types().Allows(KindString) && (target.rules.CheckFormat != nil || !target.types().Allows(KindNumber)) {
		return fmt.Errorf("applies to type string, but the field's JSON is of type %s", target.types())
	}
	return err
}

// applyEnum reads a list with commas, or a JSON array for values that have commas of their own.
func (target tagTarget) applyEnum(text string) error {
	if list, err := parseValue(text); err == nil && len(list.Items()) > 0 {
		target.rules.Enum = list.Items()
	} else {
		for item := range strings.SplitSeq(text, ",") {
			v, err := target.literal(strings.TrimSpace(item))
			if err != nil {
				return err
			}
			target.rules.Enum = append(target.rules.Enum, v)
		}
	}
	for _, v := range target.rules.Enum {
		if err := target.checkFits(v); err != nil {
			return err
		}
	}
	return nil
}

// literal reads a value of the field: as it stands for a string, otherwise as JSON.
func (target tagTarget) literal(text string) (Value, error) {
	v, err := parseValue(text)
	if err != nil || target.types()&^TypeNull == TypeString {
		v = String(text)
	}
	return v, target.checkFits(v)
}

// checkFits checks v against the field's type, but not against its other tags.
func (target tagTarget) checkFits(v Value) error {
	if v.IsNull() && target.nullable {
		return nil
	}
	against := target.base
	if v.Kind() >= KindArray {
		against = &Schema{Types: target.types()} // a recursive type's node is not complete yet
	}
	if violations := against.ValidateAll(v, 1); violations != nil {
		return fmt.Errorf("%s %s", v, violations[0].Message)
	}
	return nil
}

// checkNarrows refuses a tag that would replace a bound of the Go type with a wider one.
func (target tagTarget) checkNarrows() error {
	base, rules := target.base, target.rules
	if rules.Ref != nil || rules == base {
		return nil
	}
	if base.Minimum != "" && decimal.Compare(rules.Minimum, base.Minimum) < 0 ||
		base.Maximum != "" && decimal.Compare(rules.Maximum, base.Maximum) > 0 ||
		rules.MinItems < base.MinItems || base.MaxItems != nil && *rules.MaxItems > *base.MaxItems {
		return fmt.Errorf("is beyond what a %s can hold", target.goType)
	}
	return nil
}

// checkBounds refuses bounds that leave no value between them.
func checkBounds(s *Schema) error {
	crossed := func(least int, most *int) bool { return most != nil && least > *most }
	above := func(low, high string, tolerance int) bool {
		return low != "" && high != "" && decimal.Compare(low, high) > tolerance
	}
	switch {
	case crossed(s.MinLength, s.MaxLength):
		return errors.New("minLength is above maxLength")
	case crossed(s.MinItems, s.MaxItems):
		return errors.New("minItems is above maxItems")
	case crossed(s.MinProperties, s.MaxProperties):
		return errors.New("minProperties is above maxProperties")
	case above(s.Minimum, s.Maximum, 0), above(s.Minimum, s.ExclusiveMaximum, -1),
		above(s.ExclusiveMinimum, s.Maximum, -1), above(s.ExclusiveMinimum, s.ExclusiveMaximum, -1):
		return errors.New("no number lies between the minimum and the maximum")
	}
	return nil
}
