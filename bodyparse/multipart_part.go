package bodyparse

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/textproto"
	"strings"
	"unicode/utf8"

	"github.com/lamina-http/lamina/internal/pointer"
	"github.com/lamina-http/lamina/internal/urlencoded"
)

var errPartSkipped = errors.New("bodyparse: the part was skipped; read a part before asking for the next")

// Part is one field or file of a multipart body. Its content can be read until the next part is
// asked for.
type Part struct {
	// Name is the name of the form's field.
	Name string
	// IsFile reports whether the part has a file name, even an empty one, or is application/octet-stream.
	IsFile bool
	// FileName is the client's name for the file, without directories. Do not trust it as a path.
	FileName string
	// ContentType is the client's claim, and may be empty.
	ContentType string
	// Header holds all headers of the part.
	Header textproto.MIMEHeader

	stream  *partStream
	content io.Reader
	size    int64
	limit   int64
	err     error // io.EOF, errPartSkipped or an *Error
}

func (s *partStream) newPart(raw *multipart.Part) (*Part, *Error) {
	p := &Part{Header: raw.Header, ContentType: raw.Header.Get("Content-Type"), stream: s, content: raw, limit: s.config.fieldBytes()}
	disposition := raw.Header.Get("Content-Disposition")
	var fault *Error
	if p.Name, _, fault = dispositionParam(disposition, "name", s.charset); fault != nil {
		return nil, fault
	}
	if p.FileName, p.IsFile, fault = dispositionParam(disposition, "filename", s.charset); fault != nil {
		return nil, p.place(fault)
	}
	p.FileName = baseFileName(p.FileName)
	family, subtype := splitMediaType(p.ContentType)
	if p.IsFile = p.IsFile || equalFoldASCII(family, "application") && equalFoldASCII(subtype, "octet-stream"); p.IsFile {
		p.limit = s.config.fileBytes()
	}
	// mime/multipart has already undone quoted-printable.
	switch encoding := strings.ToLower(raw.Header.Get("Content-Transfer-Encoding")); encoding {
	case "", "binary", "7bit", "8bit":
	case "base64":
		p.content = base64.NewDecoder(base64.StdEncoding, raw)
		p.Header.Del("Content-Transfer-Encoding")
	default:
		return nil, p.place(&Error{Status: statusUnsupportedMediaType, Rule: RuleEncoding,
			Message: fmt.Sprintf("the transfer encoding %.64q is not supported", encoding)})
	}
	return p, nil
}

// dispositionParam returns a name from a Content-Disposition as UTF-8.
func dispositionParam(header, param string, from charset) (value string, found bool, fault *Error) {
	// RFC 8187's form, as in filename*=utf-8''na%C3%AFve, goes before the plain one.
	extended, _ := mediaParam(header, param+"*")
	if pieces := strings.SplitN(extended, "'", 3); len(pieces) == 3 {
		if from, fault = charsetNamed(pieces[0]); fault != nil {
			return "", false, fault
		}
		value, found = urlencoded.Unescape(strings.ReplaceAll(pieces[2], "+", "%2B")), true
	} else if value, found = mediaParam(header, param); strings.Contains(value, "%") {
		// Browsers escape these three characters and no other.
		value = strings.NewReplacer("%22", `"`, "%0D", "\r", "%0A", "\n").Replace(value)
	}
	if value, fault = convertString(from, value); fault == nil && !utf8.ValidString(value) {
		fault = notUTF8(fmt.Sprintf("the %s %.64q", param, value))
	}
	return value, found, fault
}

// baseFileName drops directories, in the spelling of any system.
func baseFileName(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	if name == "." || name == ".." {
		return ""
	}
	return name
}

// Read reads the part's content. It returns io.EOF only after the whole of it: a part that is cut
// short or too large gives an [*Error], to every later call as well, and one that was skipped
// gives an error too. It may be called from any goroutine.
func (p *Part) Read(buf []byte) (int, error) {
	p.stream.mu.Lock()
	defer p.stream.mu.Unlock()
	return p.read(buf)
}

func (p *Part) read(buf []byte) (int, error) {
	if p.err != nil || len(buf) == 0 {
		return 0, p.err
	}
	n, err := p.content.Read(buf)
	if p.size == 0 && n > 0 && p.IsFile && p.FileName == "" {
		// A nameless file counts once it shows content.
		if fault := p.stream.countFile(); fault != nil {
			p.err = fault
			return 0, p.err
		}
	}
	switch p.size += int64(n); {
	case p.size > p.limit:
		what := "the field"
		if p.IsFile {
			what = "the file"
		}
		n, p.err = n-int(p.size-p.limit), p.place(sizeError(what, p.limit))
	case err == io.EOF:
		p.err = io.EOF
	case err != nil:
		p.err = p.place(p.stream.explain(err, "the part is not in its transfer encoding"))
	}
	return n, p.err
}

// skip reads the rest of the part, with the stream's lock held, and returns its fault if it has one.
func (p *Part) skip() *Error {
	if p.err == nil {
		before, buf := p.size, make([]byte, 4096)
		for p.err == nil {
			_, _ = p.read(buf) // the outcome is kept in p.err
		}
		if p.err == io.EOF && p.size > before { //nolint:errorlint // only a bare io.EOF is a clean end
			p.err = errPartSkipped
		}
	}
	fault, _ := errors.AsType[*Error](p.err)
	return fault
}

// Text reads the rest of the part and converts it from its charset to valid UTF-8.
func (p *Part) Text() (string, error) {
	data, err := io.ReadAll(p)
	if err != nil {
		return "", err
	}
	text, fault := p.textOf(data)
	if fault != nil {
		return "", p.place(fault)
	}
	return text, nil
}

func (p *Part) textOf(data []byte) (string, *Error) {
	label, declared := mediaParam(p.ContentType, "charset")
	if !declared {
		return textOf(data, p.stream.charset)
	}
	from, fault := charsetNamed(label)
	if fault != nil {
		return "", fault
	}
	return textOf(data, from)
}

func (p *Part) place(fault *Error) *Error {
	if p.Name != "" {
		fault.Pointer = "/" + pointer.Escape(p.Name)
	}
	return fault
}
