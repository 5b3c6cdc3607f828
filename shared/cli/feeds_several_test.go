package cli

import "testing"

func TestSeveralFeedsAreChangedAndRemovedAtOnce(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	site := sh.site().URL
	sh.ok("feeds add " + site + "/a.xml " + site + "/b.xml " + site + "/c.xml --topics news")
	sh.ok("feeds set a b --add-topics go --remove-topics news", "Changed a. Changed b.")
	sh.ok("feeds set --in-topic Go --timing daily")
	sh.ok("feeds", "daily go a", "daily go b", "ok news c")

	sh.exits(exitUsage, "feeds set --timing daily", "--in-topic")
	sh.exits(exitFailure, "feeds set a b --title same", "one feed at a time")
	sh.exits(exitFailure, "feeds remove --in-topic go", "add --yes")
	sh.exits(exitFailure, "feeds remove --in-topic og --yes", `the topic "og"`)
	sh.ok("feeds remove --in-topic go --yes", "Removed a. Removed b.")
	sh.ok("feeds show c")
}
