package eval

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// String lays the report out for a terminal.
func (r Report) String() string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "Ratings: %d (%.1f%% likes). Users: %d.\n\n",
		r.Ratings, 100*float64(r.Likes)/float64(r.Ratings), r.Users)
	fmt.Fprintln(w, "MODEL\tACCURACY\tAUC\tPER-USER AUC\tLOG LOSS\tTRUE +\tFALSE -\tFALSE +\tTRUE -")
	for _, m := range r.Models {
		c := m.Confusion
		fmt.Fprintf(w, "%s\t%.1f%%\t%s\t%s\t%s\t%d\t%d\t%d\t%d\n",
			m.Name, 100*m.Accuracy, figure(m.AUC), figure(m.UserAUC), figure(m.LogLoss),
			c.TruePositive, c.FalseNegative, c.FalsePositive, c.TrueNegative)
	}
	held := "would have held"
	loop := "Held alerts were rated too; --closed-loop learns from deliveries only."
	if r.ClosedLoop {
		held = "held"
		loop = "Only deliveries were rated."
	}
	fmt.Fprintf(w,
		"\nUnder a miss budget of %.4g%%, %s %s %.1f%% of the liked alerts and %.1f%% of the disliked.\n%s\n",
		100*r.MissBudget, r.Judge, held, 100*r.Held.Missed, 100*r.Held.NoiseCut, loop)
	if len(r.Ablation) > 0 {
		fmt.Fprintln(w, "\nWITHOUT\tPER-USER AUC\tCHANGE\tLOG LOSS\tCHANGE")
	}
	for _, a := range r.Ablation {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\n",
			a.Without, figure(a.UserAUC), change(r.combined().UserAUC, a.UserAUC),
			figure(a.LogLoss), change(r.combined().LogLoss, a.LogLoss))
	}
	w.Flush()
	return b.String()
}

// figure writes a measure, or a dash for one that the log cannot give.
func figure(v *float64) string {
	if v == nil {
		return "-"
	}
	return fmt.Sprintf("%.3f", *v)
}

func change(from, to *float64) string {
	if from == nil || to == nil {
		return "-"
	}
	return fmt.Sprintf("%+.4f", *to-*from)
}
