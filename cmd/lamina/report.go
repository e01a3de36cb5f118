package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/lamina-http/lamina/bench"
)

func newReportCommand() *cobra.Command {
	var o bench.ReportOptions
	cmd := &cobra.Command{
		Use:   "report RESULTS.json",
		Short: "Turn a result file into an HTML page, charts or tables",
		Long: "Write one self-contained HTML page to standard output, or beside the result file if that is a terminal.\n" +
			"The same charts come as SVG files, and the tables as Markdown or CSV.",
		Example: "  lamina report results.json > results.html\n" +
			"  lamina report results.json --format svg -o charts",
		Args: oneArgument("a file that --json wrote"),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Results = args[0]
			switch o.Format {
			case bench.ReportHTML:
				if o.Output == "" && showsOnScreen(cmd.OutOrStdout()) {
					o.Output = strings.TrimSuffix(o.Results, filepath.Ext(o.Results)) + ".html"
				}
			case bench.ReportMarkdown:
			case bench.ReportSVG, bench.ReportCSV:
				if o.Output == "" {
					return usagef("--format %s writes several files: name their folder with --output", o.Format)
				}
			default:
				return usagef("--format must be html, markdown, svg or csv, not %q", o.Format)
			}
			return bench.Report(cmd.OutOrStdout(), o)
		},
	}
	cmd.Flags().StringVar((*string)(&o.Format), "format", string(bench.ReportHTML), "html, markdown, svg or csv")
	cmd.Flags().StringVarP(&o.Output, "output", "o", "", "the `PATH` of the file to write; for svg and csv, of the folder")
	return cmd
}

func showsOnScreen(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
