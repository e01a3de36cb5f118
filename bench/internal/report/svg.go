package report

import (
	"strconv"
	"strings"

	"github.com/lamina-http/lamina/bench/internal/report/chart"
	"github.com/lamina-http/lamina/bench/internal/result"
)

// Asset is a file to write. Its name is a plain one, whatever the result file holds.
type Asset struct {
	Name string
	Data []byte
}

// SVG returns each of the page's charts as a file of its own.
func SVG(f *result.File) []Asset {
	var assets []Asset
	taken := map[string]bool{}
	for _, s := range sections(f) {
		for _, tab := range s.Tabs {
			for _, figure := range tab.Figures {
				if figure.Chart == nil {
					continue
				}
				name := slug(figure.name)
				for n := 2; taken[name]; n++ {
					name = slug(figure.name) + "-" + strconv.Itoa(n)
				}
				taken[name] = true
				assets = append(assets, Asset{name + ".svg", []byte(chart.Standalone(figure.Chart, figure.Title, provenance(f)))})
			}
		}
	}
	return assets
}

// slug keeps the ASCII letters and digits of a name, joined by hyphens.
func slug(name string) string {
	const maxBytes = 80
	name = strings.ToLower(strings.ReplaceAll(name, ",", ""))
	words := strings.FieldsFunc(name, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name = strings.Join(words, "-")
	return name[:min(len(name), maxBytes)]
}
