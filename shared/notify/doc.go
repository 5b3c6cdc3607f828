// Package notify turns a Message into each service's own request, tries once to send it, and says what the
// answer means. Pacing, retries and roll-ups are the outbox's.
//
// Start at Sender.Send. Each kind of destination is a Kind, in a file of its own. For a chat, Send tidies
// the message's text (tidy.go), cuts it to the service's limits (layout.go), writes it in the service's
// markup (markup.go), posts it (post.go) and judges the answer (result.go).
//
// # Adding a kind
//
// Copy mattermost.go, the shortest chat, give your Kind a Name of its own, such as "zulip", and add it to kinds
// in kind.go. The other kinds' names are constants in domain/destination.go; yours needs one only if other code
// refers to it. The API, the command line, the YAML file and the pages all read kinds, and the tests of this
// package run on all of it. Then put the service's limits in the contracts of chat_test.go, and give it its rows
// in docs/destinations.md.
package notify
