// Package takeover runs a mounted http.Handler on an engine that has no
// http.ResponseWriter of its own, with the behaviour of net/http's.
package takeover

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lamina-http/lamina/web"
)

// Head is the status and the headers of a reply, checked as those of a
// web.Reply are.
type Head struct {
	Status int
	// Header holds no header of framing.
	Header []web.Field
	// Length is the Content-Length to declare, or -1 for none.
	Length int64
	// Close asks for the connection to be closed after the reply.
	Close bool
	// HasBody is false for HEAD and for a status that allows no body.
	HasBody bool
}

// Sink sends a reply. WriteHead is called once, before the other methods.
type Sink interface {
	WriteHead(Head) error
	web.StreamWriter
}

// heldBytes is how much of a body waits for the handler's return, so that a
// short reply gets a Content-Length and a type can be detected.
const heldBytes = 2048

// Run writes a reply of web.FormTakeOver to sink. If the result has an error,
// the adapter must break the connection. Nothing touches sink afterwards.
func Run(reply *web.Reply, method string, sink Sink) web.Result {
	w := &writer{reply: reply, sink: sink, isHead: method == http.MethodHead, header: http.Header{}}
	err := reply.HandOver(w, nil)

	w.mu.Lock()
	defer w.mu.Unlock()
	if err != nil && !w.sent && !Aborted(err) {
		w.replaceByFailure()
		err = nil
	}
	if err == nil {
		err = w.finish()
	}
	w.err, w.sink = web.ErrEnded, nil
	if w.head.Status == 0 {
		w.head.Status = http.StatusInternalServerError
	}
	if !w.head.HasBody {
		w.written = 0
	}
	return web.Result{Status: w.head.Status, Bytes: w.written, Err: err}
}

// Aborted reports whether a mounted handler asked for its connection to be
// broken, by a panic with http.ErrAbortHandler.
func Aborted(err error) bool {
	p, ok := err.(*web.PanicError) //nolint:errorlint // HandOver does not wrap it
	return ok && p.Value == any(http.ErrAbortHandler)
}

type writer struct {
	mu      sync.Mutex
	reply   *web.Reply
	sink    Sink
	isHead  bool
	header  http.Header
	head    Head // Status is 0 until WriteHeader
	sniff   bool
	sent    bool
	held    []byte
	written int64
	err     error
}

func (w *writer) Header() http.Header { return w.header }

func (w *writer) WriteHeader(status int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err != nil {
		return
	}
	if status < 100 || status > 999 {
		panic(fmt.Sprintf("invalid WriteHeader code %d", status)) // as net/http does
	}
	if status >= 200 {
		w.fixHead(status)
	}
}

var lineBreaks = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer("\r", " ", "\n", " ") })

func (w *writer) fixHead(status int) {
	if w.head.Status != 0 {
		return
	}
	allowed := allowsBody(status)
	w.head = Head{Status: status, Length: -1, HasBody: allowed && !w.isHead}
	_, typed := w.header["Content-Type"]
	w.sniff = allowed && !typed && w.header.Get("Content-Encoding") == ""
	for name, values := range w.header {
		for _, value := range values {
			switch key := http.CanonicalHeaderKey(name); {
			case key == "Content-Length":
				if length, err := strconv.ParseUint(value, 10, 63); err == nil && allowed {
					w.head.Length = int64(length)
				}
			case key == "Connection":
				w.head.Close = w.head.Close || strings.EqualFold(value, "close")
			case key == "Transfer-Encoding", key == "Trailer", !isToken(name):
			case key == "Content-Type" && status == http.StatusNotModified:
			default:
				w.head.Header = append(w.head.Header, web.Field{Name: name, Value: lineBreaks().Replace(value)})
			}
		}
	}
	slices.SortStableFunc(w.head.Header, func(a, b web.Field) int { return strings.Compare(a.Name, b.Name) })
}

func isToken(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
	})
}

func allowsBody(status int) bool {
	return status != http.StatusNoContent && status != http.StatusNotModified
}

func (w *writer) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err != nil {
		return 0, w.err
	}
	w.fixHead(http.StatusOK)
	switch {
	case len(p) == 0:
		return 0, nil
	case !allowsBody(w.head.Status):
		return 0, http.ErrBodyNotAllowed
	case w.head.Length >= 0 && int64(len(p)) > w.head.Length-w.written:
		return 0, http.ErrContentLength
	}
	w.written += int64(len(p))
	rest := p
	if !w.sent {
		n := min(len(p), heldBytes-len(w.held))
		w.held, rest = append(w.held, p[:n]...), p[n:]
		if len(rest) == 0 {
			return len(p), nil
		}
		w.sendHead()
	}
	if w.sendBody(rest); w.err != nil {
		return 0, w.err
	}
	return len(p), nil
}

func (w *writer) Flush() { _ = w.FlushError() } // the next Write reports a failure

// FlushError is what http.ResponseController looks for.
func (w *writer) FlushError() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err == nil {
		w.fixHead(http.StatusOK)
		w.sendHead()
	}
	if w.err == nil {
		w.note(w.sink.Flush())
	}
	return w.err
}

func (w *writer) sendHead() {
	if w.sent {
		return
	}
	w.sent = true
	if w.sniff && len(w.held) > 0 {
		w.head.Header = append(w.head.Header, web.Field{Name: "Content-Type", Value: http.DetectContentType(w.held)})
	}
	w.note(w.sink.WriteHead(w.head))
	w.sendBody(w.held)
}

func (w *writer) sendBody(p []byte) {
	if w.err == nil && w.head.HasBody && len(p) > 0 {
		_, err := w.sink.Write(p)
		w.note(err)
	}
}

func (w *writer) note(err error) {
	if err != nil {
		w.err = err
		w.reply.Cancel(err)
	}
}

func (w *writer) finish() error {
	w.fixHead(http.StatusOK)
	if !w.sent && w.head.Length < 0 && allowsBody(w.head.Status) && (!w.isHead || w.written > 0) {
		w.head.Length = w.written
	}
	w.sendHead()
	if w.err == nil && w.head.HasBody && w.head.Length > w.written {
		return fmt.Errorf("the mounted handler wrote %d bytes but declared %d", w.written, w.head.Length)
	}
	return w.err
}

// replaceByFailure drops what a handler had prepared before it panicked.
func (w *writer) replaceByFailure() {
	w.held = append(w.held[:0], http.StatusText(http.StatusInternalServerError)...)
	w.written, w.sniff = int64(len(w.held)), false
	w.head = Head{Status: http.StatusInternalServerError, Length: w.written, HasBody: !w.isHead,
		Header: append(slices.Clone(w.reply.Header), web.Field{Name: "Content-Type", Value: web.TypeText})}
}
