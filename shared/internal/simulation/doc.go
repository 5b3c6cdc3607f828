// Package simulation has only tests. They run the real steps on the embedded table under a seeded
// scheduler, which decides whose call to the table, a queue or the network comes next and whether it
// fails. Then they check what FeedMe promises. CONTRIBUTING.md says how to run them at length.
package simulation
