package report

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/lamina-http/lamina/bench/internal/report/chart"
	"github.com/lamina-http/lamina/bench/internal/report/sheet"
	"github.com/lamina-http/lamina/bench/internal/result"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageCSS string
)

// HTML writes one page that loads nothing and runs no script.
func HTML(w io.Writer, f *result.File) error {
	// The chart package escapes all text, so its output can pass as it is.
	inline := func(width float64) func(figure) template.HTML {
		return func(f figure) template.HTML { return template.HTML(chart.Inline(f.Chart, f.Title, width)) }
	}
	page, err := template.New("page").Funcs(template.FuncMap{
		"wide":   inline(chart.Wide),
		"narrow": inline(chart.Narrow),
		"plain":  sheet.Plain,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		CSS        template.CSS
		Provenance string
		Warnings   []string
		Sections   []section
	}{template.CSS(pageCSS + chart.CSS), provenance(f), warnings(f), sections(f)})
}
