package analyze

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"feedme/shared/filter/learn/causal"
)

// String lays the studies out for a terminal.
func (s *Study) String() string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "Predictive strength of each attribute, on %d ratings\n\n", s.Ratings)
	fmt.Fprintln(w, "ATTRIBUTE\tCLASS\tVALUES\tSTRENGTH\tIF SHUFFLED")
	for _, a := range s.Strengths {
		class := "intrinsic"
		if a.Contextual {
			class = "contextual"
		}
		fmt.Fprintf(w, "%s\t%s\t%d\t%.3f\t%.3f\n", a.Attribute, class, a.Values, a.Strength, a.Shuffled)
	}

	fmt.Fprintf(w, "\nEach form of evidence, and its correlation with %q\n\n", s.Target)
	fmt.Fprintln(w, "EVIDENCE\tMEAN\tSPREAD\tMISSING\tCORRELATION")
	for _, e := range s.Evidence {
		fmt.Fprintf(w, "%s\t%.3g\t%.3g\t%.1f%%\t%s\n", e.Name, e.Mean, e.Spread, 100*e.Missing, e.Correlation)
	}

	fmt.Fprint(w, "\nDirect links, by the PC algorithm (-> causes, -- either way, <-> perhaps a hidden cause)\n\n")
	s.Graph.print(w)

	fmt.Fprintf(w, "\nCorrelation of predicted and true %q on the last third, as evidence is added\n\n", s.Target)
	fmt.Fprintln(w, "EVIDENCE\t"+strings.Join(Models[:], "\t"))
	for _, c := range s.Comparison {
		fmt.Fprint(w, "+ "+c.Adds)
		for _, m := range c.Models {
			fmt.Fprintf(w, "\t%s", m.Correlation)
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintf(w, "\nThe filter's own probability: %s. Intervals are 95%%.\n", s.Filter)
	w.Flush()
	return b.String()
}

func (g Graph) print(w io.Writer) {
	for from, node := range g.Nodes {
		for _, kind := range []causal.Kind{causal.Causes, causal.Undecided, causal.Confounded} {
			var others []string
			for _, link := range g.Links {
				if link.From == from && link.Kind == kind {
					others = append(others, g.Nodes[link.To].Name)
				}
			}
			if len(others) > 0 {
				fmt.Fprintf(w, "%s\t%s\t%s\n", node.Name, kind, strings.Join(others, ", "))
			}
		}
	}
}

func (c *Correlation) String() string {
	if c == nil {
		return "-"
	}
	return fmt.Sprintf("%.3f (%.2f to %.2f)", c.R, c.Low, c.High)
}
