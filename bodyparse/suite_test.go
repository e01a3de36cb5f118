package bodyparse_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/schema"
)

func suiteFiles(t *testing.T, pattern string) []string {
	t.Helper()
	root := os.Getenv("LAMINA_SUITES")
	if root == "" {
		t.Skip("LAMINA_SUITES does not name the folder of public test suites")
	}
	files, err := filepath.Glob(filepath.Join(root, pattern))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	return files
}

func TestJSONParsingSuite(t *testing.T) {
	files := suiteFiles(t, "json-parsing/*.json")
	toAny, toValue := decoderOf[any](t), decoderOf[schema.Value](t)
	toRaw := decoderOf[json.RawMessage](t)
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		_, anyFault := decodeSplit(t, toAny, string(data))
		_, valueFault := decodeSplit(t, toValue, string(data))
		_, rawFault := decodeSplit(t, toRaw, string(data))
		name := filepath.Base(file)
		assert.Equal(t, strings.HasPrefix(name, "y_"), anyFault == nil, "%s: %v", name, anyFault)
		assert.Equal(t, anyFault, valueFault, name)
		assert.Equal(t, anyFault, rawFault, name)
	}
	t.Logf("%d files", len(files))
}

func TestJSONSchemaSuite(t *testing.T) {
	files := suiteFiles(t, "json-schema/draft2020-12/*.json")
	opts := []schema.Option{schema.WithFormatsAsAnnotations()}
	remotes := os.DirFS(suiteFiles(t, "json-schema/remotes")[0])
	require.NoError(t, fs.WalkDir(remotes, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		document, err := fs.ReadFile(remotes, path)
		opts = append(opts, schema.WithDocument("http://localhost:1234/"+path, document))
		return err
	}))
	runSchemaSuite(t, files, opts...)
}

func TestFormatSuite(t *testing.T) {
	runSchemaSuite(t, suiteFiles(t, "json-schema/formats/*.json"))
}

func runSchemaSuite(t *testing.T, files []string, opts ...schema.Option) {
	cases := 0
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		var groups []struct {
			Description string
			Schema      json.RawMessage
			Tests       []struct {
				Description string
				Data        json.RawMessage
				Valid       bool
			}
		}
		require.NoError(t, json.Unmarshal(data, &groups))
		for _, group := range groups {
			name := filepath.Base(file) + ": " + group.Description
			s, err := schema.Parse(group.Schema, opts...)
			if !assert.NoError(t, err, name) {
				continue
			}
			toAny := decoderOf[any](t, bodyparse.WithSchema(s))
			toValue := decoderOf[schema.Value](t, bodyparse.WithSchema(s), bodyparse.WithMaxErrors(5))
			toRaw := decoderOf[json.RawMessage](t, bodyparse.WithSchema(s))
			for _, test := range group.Tests {
				cases++
				_, anyFault := decodeSplit(t, toAny, string(test.Data))
				_, valueFault := decodeSplit(t, toValue, string(test.Data))
				_, rawFault := decodeSplit(t, toRaw, string(test.Data))
				for _, fault := range []*bodyparse.Error{anyFault, valueFault, rawFault} {
					assert.Equal(t, test.Valid, fault == nil, "%s: %s: %v", name, test.Description, fault)
				}
			}
		}
	}
	t.Logf("%d cases", cases)
}
