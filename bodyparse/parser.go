package bodyparse

// The parser descends a compiled plan (see node) over a window of the input. A NUL byte, which JSON
// allows nowhere, always follows the window's last byte. The hot loops therefore never compare their
// position with the end: they stop at the NUL as at any other surprise, and only then ask whether to
// read more. Nothing depends on where the reader splits the input.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"sync"

	"github.com/lamina-http/lamina/schema"
)

const (
	firstWindow = 4 << 10
	// fullWindow is the size that the window grows to for a long body, and the most that is pooled.
	// Only a single longer token makes it larger.
	fullWindow = 64 << 10
	// windowPadding lets two words be loaded at any position up to the NUL.
	windowPadding = 16
	// maxEmptyReads is how often in a row a reader may return neither data nor an error.
	maxEmptyReads = 100

	unpinned = -1
)

var errBadReadCount = errors.New("the reader returned an impossible count")

type parser struct {
	buf   []byte // buf[pos:end] is unread and buf[end] is NUL
	depth int
	pos   int
	end   int
	pin   int // the start of a value whose text must stay in the window, or unpinned

	config *config
	reader io.Reader
	// readErr is why nothing follows end. It is reported only once the bytes before it are parsed.
	readErr error
	dropped place // what has left the window
	// elementStart is the offset of the element that a stream is reading, if inElement.
	elementStart int64
	inElement    bool
	oneLine      bool // a line break ends the value, as in NDJSON

	// owned is a copy of the window from ownedStart on. Decoded strings are cut from it.
	owned      []byte
	ownedStart int
	ownedLimit int // the size of such a copy, unless one string is longer

	// What is left of the slabs that a schema.Value is being built in.
	itemSlab  []schema.Value
	entrySlab []schema.Member

	faults  []fault
	stopped bool // the last fault ends the reading

	spare
}

// spare holds the buffers, besides the window, that outlive one body in the pool.
type spare struct {
	unescaped []byte
	items     []schema.Value  // the items of the open arrays
	entries   []schema.Member // the members of the open objects
}

var parsers = sync.Pool{New: func() any {
	return &parser{buf: make([]byte, firstWindow+windowPadding)}
}}

func newParser(c *config, r io.Reader) *parser {
	p := parsers.Get().(*parser)
	p.config, p.reader = c, r
	p.pin, p.ownedLimit = unpinned, fullWindow
	p.buf[0] = 0
	if r == nil {
		p.readErr = io.EOF
	}
	return p
}

// newTextParser returns a parser whose whole input is text, which it copies.
func newTextParser(c *config, text []byte) *parser {
	p := newParser(c, nil)
	p.load(text)
	return p
}

func (p *parser) load(text []byte) {
	if len(text)+windowPadding > len(p.buf) {
		p.buf = make([]byte, len(text)+windowPadding)
	}
	p.end = copy(p.buf, text)
	p.buf[p.end] = 0
}

// outcome releases the parser and returns its faults as one error.
func (p *parser) outcome() (err error) {
	if len(p.faults) > 0 {
		err = p.failure()
	}
	p.release()
	return err
}

func (p *parser) release() {
	const maxPooledValues = 1024
	if len(p.buf) > fullWindow+windowPadding || cap(p.unescaped) > fullWindow ||
		cap(p.items) > maxPooledValues || cap(p.entries) > maxPooledValues {
		return
	}
	p.depth, p.pos, p.end, p.ownedStart = 0, 0, 0, 0
	p.config, p.reader, p.readErr, p.owned, p.faults = nil, nil, nil, nil, nil
	p.itemSlab, p.entrySlab, p.dropped = nil, nil, place{}
	p.inElement, p.oneLine, p.stopped = false, false, false
	parsers.Put(p)
}

// offset is the position of buf[i] in the input.
func (p *parser) offset(i int) int64 { return p.dropped.bytes + int64(i) }

// fill reads more input and may move the window's content, with pos. It reports false at the end
// of the input, and also, having recorded the fault, when the reader fails or a limit is passed.
func (p *parser) fill() bool {
	if p.stopped {
		return false
	}
	if p.inElement && p.offset(p.end)-p.elementStart > p.config.maxElementBytes {
		p.pos = p.end
		return p.stop(sizeError("the element", p.config.maxElementBytes))
	}
	if p.read() {
		return true
	}
	if p.readErr != io.EOF { //nolint:errorlint // only a bare EOF is a clean end, as io.Reader says
		p.stop(readError(p.readErr))
	}
	return false
}

// read is fill without the faults.
func (p *parser) read() bool {
	if p.readErr != nil {
		return false
	}
	if size := len(p.buf) - windowPadding; size-p.end < size/4 {
		p.makeRoom()
	}
	room := p.buf[p.end : len(p.buf)-windowPadding]
	allowed := p.config.maxBytes - p.offset(p.end)
	if allowed < int64(len(room)) {
		room = room[:allowed+1]
	}
	n, err := p.reader.Read(room)
	for tries := 1; n == 0 && err == nil; tries++ {
		if tries == maxEmptyReads {
			err = io.ErrNoProgress
			break
		}
		n, err = p.reader.Read(room)
	}
	switch {
	case uint(n) > uint(len(room)):
		n, err = 0, errBadReadCount
	case int64(n) > allowed:
		n, err = int(allowed), sizeError("the body", p.config.maxBytes)
	}
	p.end += n
	p.buf[p.end] = 0
	p.readErr = err
	return n > 0
}

// makeRoom drops what has been parsed. It leaves at least half of the window free, so that each
// byte is moved a bounded number of times.
func (p *parser) makeRoom() {
	from := p.pos
	if p.pin != unpinned {
		from, p.pin = p.pin, 0
	}
	p.dropped = p.dropped.after(p.buf[:from])
	kept := p.buf[from:p.end]
	if size := len(p.buf) - windowPadding; size < fullWindow || len(kept) > size/2 {
		p.buf = make([]byte, 2*size+windowPadding)
	}
	p.end = copy(p.buf, kept)
	p.pos -= from
	p.owned, p.ownedStart = nil, 0
}

// lookAhead returns the byte n places after pos, or NUL where the input ends sooner.
func (p *parser) lookAhead(n int) byte {
	for p.pos+n >= p.end {
		if !p.read() {
			return 0
		}
	}
	return p.buf[p.pos+n]
}

// lookingAt reports whether text follows, reading no further than it takes to know.
func (p *parser) lookingAt(text string) bool {
	for i := range len(text) {
		if p.lookAhead(i) != text[i] {
			return false
		}
	}
	return true
}

// peek moves to the next token and returns its first byte, or NUL at the end of the input.
func (p *parser) peek() byte {
	if c := p.buf[p.pos]; c > ' ' {
		return c
	}
	return p.skipSpace()
}

func (p *parser) skipSpace() byte {
	for {
		buf, i := p.buf, p.pos
		c := buf[i]
		for c == ' ' || c == '\n' && !p.oneLine || c == '\t' || c == '\r' {
			i++
			c = buf[i]
		}
		p.pos = i
		if i < p.end || !p.fill() {
			return c
		}
	}
}

// atEnd reports whether the NUL that peek returned was the end of the input.
func (p *parser) atEnd() bool { return p.pos == p.end }

func word(buf []byte, i int) uint64 { return binary.LittleEndian.Uint64(buf[i : i+8]) }

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// A place is a position in the input, counted from zero.
type place struct {
	bytes        int64
	line, column int
}

// after returns the place that follows text.
func (at place) after(text []byte) place {
	at.bytes += int64(len(text))
	if breaks := bytes.Count(text, []byte{'\n'}); breaks > 0 {
		at.line += breaks
		at.column = 0
		text = text[bytes.LastIndexByte(text, '\n')+1:]
	}
	// Characters are the bytes that do not continue one (10xxxxxx).
	at.column += len(text)
	for ; len(text) >= 8; text = text[8:] {
		w := word(text, 0)
		at.column -= bits.OnesCount64(w &^ (w << 1) & highBits)
	}
	for _, c := range text {
		if c&0xC0 == 0x80 {
			at.column--
		}
	}
	return at
}

// here returns the place of pos.
func (p *parser) here() place { return p.dropped.after(p.buf[:p.pos]) }
