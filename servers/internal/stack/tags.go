package stack

import (
	"fmt"
	"reflect"
	"sync"
)

var tagFaults sync.Map // by reflect.Type, of error or nil

// RefuseInputTags reports an input struct that is about to be decoded as one
// value. That goes by json names, so a field tagged query:"limit" would silently
// ignore ?limit=5.
func RefuseInputTags[T any]() error {
	t := reflect.TypeFor[T]()
	fault, known := tagFaults.Load(t)
	if !known {
		fault, _ = tagFaults.LoadOrStore(t, inputTag(t))
	}
	err, _ := fault.(error)
	return err
}

func inputTag(t reflect.Type) error {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	for _, field := range reflect.VisibleFields(t) {
		for _, source := range []string{"path", "query", "header", "cookie"} {
			if name := field.Tag.Get(source); name != "" && field.Tag.Get("json") == "" {
				return fmt.Errorf("field %s of %s is tagged %s:%q, which would be ignored here; bind it as an input, as BindInput does, or tag it json:%[4]q",
					field.Name, t, source, name)
			}
		}
	}
	return nil
}
