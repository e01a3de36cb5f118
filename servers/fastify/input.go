package fastify

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/internal/bind"
	"github.com/lamina-http/lamina/web"
)

// compile joins the stages from preParsing to serialization for one route.
func (h Handler[In, Out]) compile(scope *compiledScope, e *endpoint) error {
	input, inputErr := compileInput[In](scope, e)
	send, outputErr := compileOutput[Out](scope, e)
	if err := errors.Join(inputErr, outputErr); err != nil {
		return err
	}
	stages, status := &e.hooks.stages, e.route.options.status
	direct := len(stages[preParsing])+len(stages[preValidation])+len(stages[preHandler])+len(e.parsers) == 0
	e.handle = func(r *Request) (err error) {
		var in In
		var replied bool
		if direct {
			in, err = input.Bind(r.x)
		} else {
			in, replied, err = bindInStages(r, input)
		}
		if replied || err != nil {
			return err
		}
		if status != 0 {
			r.x.SetStatus(status)
		}
		out, err := h(r, in)
		if err != nil || r.x.ReplyForm() != web.FormNone {
			return err
		}
		return send(r, out)
	}
	return nil
}

func compileInput[In any](scope *compiledScope, e *endpoint) (*bind.Input[In], error) {
	var schemas bind.Schemas
	var errs [4]error
	options := &e.route.options
	schemas.Path, errs[0] = scope.schema("params", options.params)
	schemas.Query, errs[1] = scope.schema("query", options.query)
	schemas.Header, errs[2] = scope.schema("headers", options.headers)
	schemas.Body, errs[3] = scope.schema("body", options.body)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	input, err := bind.For[In](scope.inputs, schemas)
	if err != nil {
		return nil, err
	}
	names, err := router.ParamNames(e.pattern)
	if err != nil {
		return nil, err
	}
	return input, input.CheckParams(names)
}

func bindInStages[In any](r *Request, input *bind.Input[In]) (in In, replied bool, err error) {
	origin, replied, err := r.parse(input.Describe().Body)
	if replied || err != nil {
		return in, replied, err
	}
	binding := input.Lease()
	defer binding.Release()
	if err := binding.Fill(r.x, origin); err != nil {
		return in, false, err
	}
	replied, err = r.during(preHandler, &binding.Value, nil)
	return binding.Value, replied, err
}

// parse runs the preParsing and preValidation stages and says where the body now is.
func (r *Request) parse(body *bind.Body) (origin bind.Origin, replied bool, err error) {
	var subject any
	if replied, err = r.during(preParsing, nil, &subject); replied || err != nil {
		return origin, replied, err
	}
	origin.Reader, _ = subject.(io.Reader)
	if body != nil {
		if origin, err = r.parseEarly(body, origin.Reader); err != nil {
			return origin, false, err
		}
	}
	replied, err = r.during(preValidation, origin.Value, &subject)
	origin.Value, _ = subject.(*schema.Value)
	return origin, replied, err
}

// parseEarly parses the body if a custom parser or a hook needs it as a value.
func (r *Request) parseEarly(body *bind.Body, reader io.Reader) (origin bind.Origin, err error) {
	if origin.Reader = reader; reader == nil {
		origin.Reader = r.x.Body()
	}
	if parser := r.customParser(body); parser != nil && origin.Reader != http.NoBody {
		value, err := parser(r, origin.Reader)
		if err != nil && web.AsError(err).Status == http.StatusInternalServerError {
			err = &web.Error{Status: http.StatusBadRequest, Message: "the body could not be parsed", Cause: err}
		}
		return bind.Origin{Value: &value}, err
	}
	if len(r.endpoint.hooks.stages[preValidation]) > 0 {
		origin.Value, err = body.Parse(r.x, origin.Reader)
	}
	return origin, err
}

func (r *Request) customParser(body *bind.Body) Parser {
	parsers := r.endpoint.parsers
	if len(parsers) == 0 {
		return nil
	}
	contentType := r.x.Header("Content-Type")
	mediaType, _, _ := strings.Cut(contentType, ";")
	if parser := parsers[strings.ToLower(strings.TrimSpace(mediaType))]; parser != nil || body.Accepts(bodyparse.MediaKind(contentType)) {
		return parser
	}
	return parsers["*"]
}

// during runs a stage whose hooks may read and replace a subject. The subject
// is out of their reach afterwards, since it may point into reused memory.
func (r *Request) during(at stage, subject any, result *any) (replied bool, err error) {
	r.swapSubject(at, subject)
	defer func() {
		if final := r.swapSubject(stageCount, nil); result != nil {
			*result = final
		}
	}()
	return r.stage(at)
}

func (r *Request) swapSubject(at stage, subject any) (previous any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	previous, r.subject, r.at = r.subject, subject, uint8(at)
	return previous
}

var stageNames = [stageCount]string{preParsing: "preParsing", preValidation: "preValidation", preSerialization: "preSerialization"}

func (r *Request) replaceSubject(at stage, subject any) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if stage(r.at) != at {
		return fmt.Errorf("fastify: this can be replaced only in a %s hook", stageNames[at])
	}
	r.subject = subject
	return nil
}

// BodyStream returns the body as a stream, as earlier preParsing hooks left it.
// Whoever reads from it must give the parser another, with [Request.SetBodyStream].
func (r *Request) BodyStream() io.Reader {
	r.mu.Lock()
	reader, ok := r.subject.(io.Reader)
	ok = ok && stage(r.at) == preParsing
	r.mu.Unlock()
	if !ok {
		return r.x.Body()
	}
	return reader
}

// SetBodyStream replaces what the parser will read, in a preParsing hook. The
// body limit applies to it too.
func (r *Request) SetBodyStream(body io.Reader) error {
	return r.replaceSubject(preParsing, bind.Limit(r.x, body))
}

// Body returns the parsed, unchecked body in a preValidation hook. It is null
// at other stages, and if there is none or it is multipart.
func (r *Request) Body() schema.Value {
	r.mu.Lock()
	defer r.mu.Unlock()
	if value, _ := r.subject.(*schema.Value); value != nil && stage(r.at) == preValidation {
		return *value
	}
	return schema.Value{}
}

// SetBody replaces the body that will be checked, in a preValidation hook.
func (r *Request) SetBody(body schema.Value) error { return r.replaceSubject(preValidation, &body) }

// Input returns the checked input in a preHandler hook, if the route's is an In.
func Input[In any](req *Request) (in In, ok bool) {
	req.mu.Lock()
	defer req.mu.Unlock()
	if current, ok := req.subject.(*In); ok && stage(req.at) == preHandler {
		return *current, true
	}
	return in, false
}

// SetInput replaces the input in a preHandler hook. It is not checked again.
func SetInput[In any](req *Request, in In) error {
	req.mu.Lock()
	defer req.mu.Unlock()
	current, ok := req.subject.(*In)
	if !ok || stage(req.at) != preHandler {
		return fmt.Errorf("fastify: SetInput needs a preHandler hook of a route whose input is %T", in)
	}
	*current = in
	return nil
}
