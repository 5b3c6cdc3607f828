// Command feedme is FeedMe's server and its command line.
package main

import (
	"os"

	"feedme/shared/cli"
)

func main() {
	os.Exit(cli.Main())
}
