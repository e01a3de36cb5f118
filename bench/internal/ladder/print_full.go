package ladder

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/lamina-http/lamina/bench/internal/result"
	"github.com/lamina-http/lamina/bench/internal/table"
)

// swapTable shows one ladder's swaps for each route and table. The peers are the
// same under every style, and the result file has them all.
func swapTable(ladders []result.Ladder) *table.Table {
	t := &table.Table{Labels: 4, Header: []string{"route", "routes", "layer", "peer", "alone", "÷ Lamina", "at the rung"}}
	if len(ladders) == 0 {
		return t
	}
	shown := ladders[max(0, slices.IndexFunc(ladders, func(l result.Ladder) bool { return l.Server == fastifyPlatform }))].Subject
	t.Title = "Peers swapped in, under " + shown.String()
	for i, l := range ladders {
		// Only the router's cost depends on the table.
		repeated := slices.ContainsFunc(ladders[:i], func(earlier result.Ladder) bool { return earlier.Subject == shown && earlier.Route == l.Route })
		for _, swap := range l.Swaps {
			if l.Subject != shown || repeated && swap.Replaces != routerLayer {
				continue
			}
			ratio := "-"
			if own, found := findLayer(l, swap.Replaces); found && !own.Unresolved && !swap.Unresolved {
				ratio = fmt.Sprintf("%.1f×", swap.Nanos/own.Nanos)
			}
			t.Add(l.Route, strconv.Itoa(l.TableSize), swap.Replaces, swap.Name, layerCell(swap.Layer), ratio, stepCell(swap.Step, l.NoiseNanos))
		}
	}
	return t
}

// extraTable shows Nest's extras once for each style and route: timed alone,
// they depend on neither the engine nor the table.
func extraTable(ladders []result.Ladder) *table.Table {
	t := &table.Table{Title: "Rungs above Nest's example server, each timed alone", Labels: 2, Header: append([]string{"route", "style"}, nestExtras()...)}
	for _, l := range ladders {
		if len(l.Extras) > 0 && !slices.ContainsFunc(t.Rows, func(row []string) bool { return row[0] == l.Route && row[1] == l.Server }) {
			t.Add(append([]string{l.Route, l.Server}, pick(l.Extras, layerCell)...)...)
		}
	}
	return t
}
