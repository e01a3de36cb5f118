package bodyparse_test

import (
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/lamina-http/lamina/bodyparse"
)

func ExampleDecoder_DecodeQuery() {
	type Search struct {
		Text string   `json:"q" minLength:"1"`
		Page int      `json:"page" minimum:"1" default:"1"`
		Tags []string `json:"tag,omitempty"`
	}
	dec, err := bodyparse.Compile[Search]()
	if err != nil {
		log.Fatal(err)
	}

	var search Search
	err = dec.DecodeQuery("q=red+shoes&tag=sale", &search)
	fmt.Println(search, err) // {red shoes 1 [sale]} <nil>

	fmt.Println(dec.DecodeQuery("q=hats&page=0", new(Search)))
	// Output:
	// {red shoes 1 [sale]} <nil>
	// body/page: must be at least 1
}

const uploadContentType = "multipart/form-data; boundary=x"

const uploadBody = `--x
Content-Disposition: form-data; name="title"

Notes
--x
Content-Disposition: form-data; name="doc"; filename="notes.txt"

Buy milk.
--x--
`

func ExampleDecoder_DecodeBody() {
	body, contentType := strings.NewReader(uploadBody), uploadContentType

	type Upload struct {
		Title  string           `json:"title"`
		Doc    bodyparse.File   `json:"doc"`
		Extras []bodyparse.File `json:"extras,omitempty" maxItems:"5"`
	}
	dec, err := bodyparse.Compile[Upload](bodyparse.WithMaxBytes(100 << 20))
	if err != nil {
		log.Fatal(err)
	}

	var upload Upload
	cleanup, err := dec.DecodeBody(body, bodyparse.Content{Type: contentType}, &upload)
	if err != nil {
		log.Fatal(err)
	}
	if cleanup != nil {
		defer cleanup()
	}
	_, err = io.Copy(os.Stdout, upload.Doc.Reader())

	fmt.Println("", upload.Title, upload.Doc.Name, err)
	// Output: Buy milk. Notes notes.txt <nil>
}

func ExampleParts() {
	body, contentType := strings.NewReader(uploadBody), uploadContentType

	for part, err := range bodyparse.Parts(body, contentType, bodyparse.WithMaxFiles(1)) {
		if err != nil {
			log.Fatal(err)
		}
		size, err := io.Copy(io.Discard, part)
		fmt.Println(part.Name, part.IsFile, size, err)
	}
	// Output:
	// title false 5 <nil>
	// doc true 9 <nil>
}

func ExampleReadText() {
	content := bodyparse.Content{Type: "text/plain; charset=ISO-8859-1"}
	fmt.Println(bodyparse.ReadText(strings.NewReader("caf\xe9"), content))
	// Output: café <nil>
}
