package report

import (
	"io"
	"strings"

	"github.com/lamina-http/lamina/bench/internal/report/sheet"
	"github.com/lamina-http/lamina/bench/internal/result"
)

// Markdown writes the page's text and tables.
func Markdown(w io.Writer, f *result.File) error {
	blocks := []string{"# Lamina benchmark"}
	// Text from the file never starts a line, where it could open a list or a code block.
	add := func(prefix, text string) {
		if text = strings.TrimSpace(text); text != "" {
			blocks = append(blocks, prefix+sheet.EscapeMarkdown(text))
		}
	}
	add("Run: ", provenance(f))
	for _, warning := range warnings(f) {
		add("> **Note:** ", warning)
	}
	for _, s := range sections(f) {
		add("## ", s.Title)
		add("", s.Lead)
		for _, fact := range s.Facts {
			add("- ", fact.Label+": "+fact.Value+" "+fact.Detail)
		}
		for _, tab := range s.Tabs {
			for _, figure := range tab.Figures {
				add("### ", figure.Title)
				blocks = append(blocks, strings.TrimSuffix(figure.Table.Markdown(), "\n"))
				add("", figure.Caption)
			}
		}
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n\n")+"\n")
	return err
}
