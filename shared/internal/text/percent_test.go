package text

import "testing"

func TestAChanceIsNeverCertain(t *testing.T) {
	for _, c := range []struct {
		probability float64
		decimals    int
		want        string
	}{
		{0.5, 0, "50%"}, {0.1234, 1, "12.3%"}, {0.994, 0, "99%"}, {0.996, 1, "99.6%"},
		{0.996, 0, ">99%"}, {1, 1, ">99.9%"}, {0.004, 0, "<1%"}, {0, 2, "<0.01%"},
	} {
		if got := Chance(c.probability, c.decimals); got != c.want {
			t.Errorf("%v with %d decimals is %s, want %s", c.probability, c.decimals, got, c.want)
		}
	}
}

func TestAPercentageRoundsAHalfUp(t *testing.T) {
	for _, c := range []struct {
		share    float64
		decimals int
		want     string
	}{{0, 0, "0%"}, {0.125, 0, "13%"}, {0.0625, 1, "6.3%"}, {0.05, 2, "5.00%"}, {0.9999, 1, "100.0%"}} {
		if got := Percent(c.share, c.decimals); got != c.want {
			t.Errorf("%v with %d decimals is %s, want %s", c.share, c.decimals, got, c.want)
		}
	}
}
