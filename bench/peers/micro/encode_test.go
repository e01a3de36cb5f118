package micro

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/bytedance/sonic"
	sonicencoder "github.com/bytedance/sonic/encoder"
	goccy "github.com/goccy/go-json"
	segmentio "github.com/segmentio/encoding/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/serialize"
	"github.com/lamina-http/lamina/servers/examples/model"
)

type encoder struct {
	name   string
	encode func() ([]byte, error)
}

// encoders each write v into a buffer that they reuse, and none escapes HTML.
func encoders[T any](t testing.TB, v *T) []encoder {
	compiled, err := serialize.Compile[T]()
	require.NoError(t, err)
	var out []byte
	var buffer bytes.Buffer
	goccyEncoder, standardEncoder := goccy.NewEncoder(&buffer), json.NewEncoder(&buffer)
	goccyEncoder.SetEscapeHTML(false)
	standardEncoder.SetEscapeHTML(false)
	withSonic := func(options sonicencoder.Options) func() ([]byte, error) {
		return func() ([]byte, error) {
			out = out[:0]
			err := sonicencoder.EncodeInto(&out, v, options|sonicencoder.NoValidateJSONMarshaler)
			return out, err
		}
	}

	return []encoder{
		{"lamina", func() (_ []byte, err error) {
			out, err = compiled.Append(out[:0], v)
			return out, err
		}},
		{"goccy", func() ([]byte, error) {
			buffer.Reset()
			err := goccyEncoder.Encode(v)
			return buffer.Bytes(), err
		}},
		// By default sonic, alone among these, does not check that strings are UTF-8.
		{"sonic", withSonic(0)},
		{"sonic-utf8", withSonic(sonicencoder.ValidateString)},
		{"segmentio", func() (_ []byte, err error) {
			out, err = segmentio.Append(out[:0], v, 0)
			return out, err
		}},
		{"std", func() ([]byte, error) {
			buffer.Reset()
			err := standardEncoder.Encode(v)
			return buffer.Bytes(), err
		}},
	}
}

// textualUser keeps its date as a string. Some codecs reach a time.Time only
// through MarshalJSON, which would otherwise decide the comparison.
type textualUser struct {
	ID        int64    `json:"id"`
	Name      string   `json:"name"`
	Email     string   `json:"email"`
	Active    bool     `json:"active"`
	Score     float64  `json:"score"`
	City      string   `json:"city"`
	Roles     []string `json:"roles"`
	Bio       string   `json:"bio"`
	CreatedAt string   `json:"createdAt"`
}

type encoding struct {
	payload, want string
	encoders      []encoder
}

func encodings(t testing.TB) []encoding {
	users := model.SampleUsers()
	var textual textualUser
	var textuals []textualUser
	require.NoError(t, json.Unmarshal([]byte(model.UserJSON), &textual))
	require.NoError(t, json.Unmarshal([]byte(model.UsersJSON), &textuals))
	return []encoding{
		{"user", model.UserJSON, encoders(t, model.SampleUser())},
		{"users-100", model.UsersJSON, encoders(t, &users)},
		{"user-text-date", model.UserJSON, encoders(t, &textual)},
		{"users-100-text-date", model.UsersJSON, encoders(t, &textuals)},
	}
}

func TestSonicUsesItsJIT(t *testing.T) {
	assert.Equal(t, sonic.UseSonicJSON, sonic.APIKind, "sonic falls back to encoding/json on this Go version or processor: update it")
}

func TestEncodersAgree(t *testing.T) {
	for _, c := range encodings(t) {
		for _, contender := range c.encoders {
			out, err := contender.encode()
			require.NoError(t, err, contender.name)
			assert.Equal(t, c.want, string(bytes.TrimSuffix(out, []byte("\n"))), contender.name)
		}
	}
}

func BenchmarkEncode(b *testing.B) {
	for _, c := range encodings(b) {
		for _, contender := range c.encoders {
			b.Run("payload="+c.payload+"/with="+contender.name, func(b *testing.B) {
				measure(b, len(c.want), func() error {
					_, err := contender.encode()
					return err
				})
			})
		}
	}
}

// measure runs work once beforehand, since most codecs compile on first use.
func measure(b *testing.B, size int, work func() error) {
	require.NoError(b, work())
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		if err := work(); err != nil {
			b.Fatal(err)
		}
	}
}
