package bodyparse

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// formClient runs a real HTTP client against a server that prints the form it was sent.
func formClient(t *testing.T, program string, args ...string) string {
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("%s is not installed", program)
	}
	type form struct {
		Note string `json:"note"`
		IDs  []int  `json:"ids"`
		Docs []File `json:"docs,omitempty"`
	}
	d := formDecoder[form](t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var v form
		if _, err := d.DecodeBody(r.Body, Content{Type: r.Header.Get("Content-Type")}, &v); err != nil {
			fmt.Fprintln(w, err)
			return
		}
		fmt.Fprintf(w, "%s %v", v.Note, v.IDs)
		for _, doc := range v.Docs {
			fmt.Fprint(w, " ", uploadText(t, doc))
		}
		fmt.Fprintln(w)
	}))
	defer server.Close()
	out, err := exec.CommandContext(t.Context(), program, append(args, server.URL)...).CombinedOutput()
	require.NoError(t, err, string(out))
	return strings.TrimSpace(string(out))
}

func TestFormsFromCurl(t *testing.T) {
	path := filepath.Join(t.TempDir(), "résumé.txt")
	require.NoError(t, os.WriteFile(path, []byte("a\r\n--b"), 0o600))
	curl := func(args ...string) string { return formClient(t, "curl", append(args, "-sS", "--noproxy", "*")...) }

	assert.Equal(t, "a+b & é [1 2]", curl("--data-urlencode", "note=a+b & é", "-d", "ids[]=1&ids[]=2"))
	assert.Equal(t, "é [1] résumé.txt:a\r\n--b q\".txt:a\r\n--b", curl("-F", "note=é", "-F", "ids=1", "-F", "docs=@"+path, "-F", "docs=@"+path+`;filename=q".txt`))
	assert.Contains(t, curl("-d", `{"note":"x"}`), "set the Content-Type to application/json")
}

func TestFormsFromNode(t *testing.T) {
	const script = `
		for (const body of [new URLSearchParams(), new FormData()]) {
			body.append("note", "a+b & 100% é😀");
			body.append("ids[1]", 2);
			body.append("ids[0]", 1);
			if (body instanceof FormData) {
				body.append("docs", new File(["one"], 'ré"sumé;.pdf'));
				body.append("docs", new File([], ""));
				body.append("docs", new Blob(["two"]));
			}
			process.stdout.write(await (await fetch(process.argv[1], {method: "POST", body})).text());
		}`
	assert.Equal(t, "a+b & 100% é😀 [1 2]\n"+`a+b & 100% é😀 [1 2] ré"sumé;.pdf:one blob:two`,
		formClient(t, "node", "--no-warnings", "--input-type=module", "-e", script))
}
