package load

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var wholeReplies = []string{
	"HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello",
	"HTTP/1.1 404 Not Found\r\ncontent-length:2\r\nCONNECTION: foo, Close\r\n\r\n{}",
	"HTTP/1.1 200\r\nContent-Length: 0\r\n\r\n",
	"HTTP/1.1 200 OK\nContent-Length: 1\n\nx",
	"HTTP/1.1 204 No Content\r\n\r\n",
	"HTTP/1.1 304 Not Modified\r\nContent-Length: 99\r\n\r\n",
	"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nabc\r\nA;x=y\r\n0123\r\n6789\r\n0\r\nTrailer: 1\r\n\r\n",
	"HTTP/1.0 200 OK\r\nConnection: keep-alive\r\nContent-Length: 1\r\n\r\nx",
	"HTTP/1.0 200 OK\r\nContent-Length: 1\r\n\r\nx",
	"HTTP/1.1 200 OK\r\n\r\nuntil the connection ends",
}

func TestRepliesReadAsNetHTTPReadsThemHoweverTheyAreSplit(t *testing.T) {
	for _, text := range wholeReplies {
		want, err := http.ReadResponse(bufio.NewReader(strings.NewReader(text)), nil)
		require.NoError(t, err)
		wantBody, err := io.ReadAll(want.Body)
		require.NoError(t, err)

		text = "HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + text
		r := reply{keep: 100}
		for size := 1; size <= len(text); size++ {
			r.reset()
			done, buffer := false, make([]byte, size)
			for rest := text; rest != ""; {
				require.False(t, done, "%q ended early", text)
				n := copy(buffer, rest)
				done, err = r.feed(buffer[:n])
				require.NoError(t, err, "%q in pieces of %d", text, size)
				rest = rest[n:]
			}
			assert.True(t, done || r.endsAtClose(), text)
			assert.Equal(t, []any{want.StatusCode, string(wantBody), want.Close}, []any{r.status, string(r.body), r.closes}, "%q in pieces of %d", text, size)
		}
	}
}

func TestMalformedRepliesAreNamed(t *testing.T) {
	const ok = "HTTP/1.1 200 OK\r\n"
	for text, cause := range map[string]string{
		"SSH-2.0-OpenSSH\r\n":                                 "not an HTTP/1 status line",
		"HTTP/1.1 2000 OK\r\n":                                "not an HTTP/1 status line",
		ok + "nonsense\r\n":                                   "not a header",
		ok + "Content-Length: -1\r\n":                         "one length",
		ok + "Content-Length: 99999999999999999999\r\n":       "one length",
		ok + "Content-Length: 1\r\nContent-Length: 2\r\n":     "one length",
		ok + "Content-Length: 1\r\n\r\nxy":                    "more follows",
		ok + "Transfer-Encoding: chunked\r\n\r\nzz\r\n":       "not a chunk's size",
		ok + "Transfer-Encoding: chunked\r\n\r\n1\r\nxyz\r\n": "longer than its size",
		ok + strings.Repeat("x", maxLineBytes+1):              "a line is longer",
	} {
		_, err := (&reply{keep: 100}).feed([]byte(text))
		assert.ErrorContains(t, err, cause)
	}
}

func TestALongBodyIsNeverTakenForItsBeginning(t *testing.T) {
	r := reply{keep: 3}
	done, err := r.feed([]byte("HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\nabcdef"))
	require.NoError(t, err)
	require.True(t, done)
	assert.Equal(t, WrongBody, (&judge{Expect: Expect{Body: []byte("abc")}}).verdict(&r).Kind)
}

func TestCheckingAReplyAllocatesNothing(t *testing.T) {
	r, j, data := reply{keep: 100}, judge{Expect: Expect{Body: []byte("hello")}}, []byte(wholeReplies[0])
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		r.reset()
		if done, _ := r.feed(data); !done || j.verdict(&r) != nil {
			t.Error("the reply was refused")
		}
	}))
}

func FuzzReply(f *testing.F) {
	for _, text := range wholeReplies {
		f.Add([]byte(text), uint8(20))
	}
	f.Fuzz(func(t *testing.T, data []byte, at uint8) {
		whole, split, cut := reply{keep: 64}, reply{keep: 64}, min(int(at), len(data))
		wholeDone, wholeErr := whole.feed(data)
		splitDone, splitErr := split.feed(data[:cut])
		if splitErr == nil {
			splitDone, splitErr = split.feed(data[cut:])
		}
		require.Equal(t, wholeErr == nil, splitErr == nil)
		if wholeErr == nil {
			require.Equal(t, []any{wholeDone, whole.status, string(whole.body)}, []any{splitDone, split.status, string(split.body)})
		}
	})
}
