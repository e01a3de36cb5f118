package sheet

import "strings"

// Markdown returns the table in GitHub's syntax.
func (t Table) Markdown() string {
	var out strings.Builder
	row := func(cells []string) { out.WriteString("| " + strings.Join(cells, " | ") + " |\n") }

	head, rule := make([]string, len(t.Head)), make([]string, len(t.Head))
	for i, title := range t.Head {
		head[i], rule[i] = EscapeMarkdown(title), "--:"
		if i < t.Labels {
			rule[i] = "---"
		}
	}
	row(head)
	row(rule)
	for _, cells := range t.Rows {
		texts := make([]string, len(cells))
		for i, cell := range cells {
			texts[i] = EscapeMarkdown(cell.String())
		}
		row(texts)
	}
	return out.String()
}

// EscapeMarkdown keeps s from becoming markup, HTML or a link inside a line.
func EscapeMarkdown(s string) string {
	s = Plain(s)
	var out strings.Builder
	for i, r := range s {
		startsLink := strings.HasPrefix(s[i:], "://") || r == '.' && i >= 3 && strings.EqualFold(s[i-3:i], "www")
		if startsLink || strings.ContainsRune("\\`*_[]<>|&~#$@", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
