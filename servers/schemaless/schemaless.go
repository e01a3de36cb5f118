// Package schemaless is the codec that plays the part of JSON.parse and
// JSON.stringify: goccy/go-json, with no schema.
//
// Give it to a style in place of the compiled codecs to see what they gain. It
// checks no rule, matches names in any letter case, and filters nothing: a
// write-only field is written like any other.
package schemaless

import (
	"bytes"
	"io"
	"sync"

	json "github.com/goccy/go-json"
)

// Codec is a web.Codec backed by goccy/go-json.
type Codec struct{}

type workspace struct {
	buffer  bytes.Buffer
	encoder *json.Encoder
}

// maxPooled keeps one huge document from pinning its memory.
const maxPooled = 256 << 10

var workspaces = sync.Pool{New: func() any {
	w := new(workspace)
	w.encoder = json.NewEncoder(&w.buffer)
	w.encoder.SetEscapeHTML(false)
	return w
}}

func (w *workspace) release() {
	if w.buffer.Cap() <= maxPooled {
		w.buffer.Reset()
		workspaces.Put(w)
	}
}

// Append appends the JSON form of v to dst.
func (Codec) Append(dst []byte, v any) ([]byte, error) {
	w := workspaces.Get().(*workspace)
	defer w.release()
	if err := w.encoder.Encode(v); err != nil {
		return dst, err
	}
	return append(dst, bytes.TrimSuffix(w.buffer.Bytes(), []byte("\n"))...), nil
}

// Decode reads all of r, which the caller must have limited, into the pointer v.
func (Codec) Decode(r io.Reader, v any) error {
	w := workspaces.Get().(*workspace)
	defer w.release()
	if _, err := w.buffer.ReadFrom(r); err != nil {
		return err
	}
	return json.Unmarshal(w.buffer.Bytes(), v)
}
