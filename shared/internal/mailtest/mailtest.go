// Package mailtest is an SMTP relay on loopback, for tests.
package mailtest

import (
	"bytes"
	"crypto/tls"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"net/textproto"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Relay takes every message, unless it is told to answer otherwise.
type Relay struct {
	// Address is the host and port.
	Address string

	mu       sync.Mutex
	answers  map[string]string
	commands []string
	messages []Message
}

// Message is a mail that the relay took.
type Message struct {
	Header mail.Header
	Text   string
	HTML   string
}

// Start runs a relay until the test ends. With a configuration, it speaks TLS from the start.
func Start(t testing.TB, config *tls.Config) *Relay {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	if config != nil {
		listener = tls.NewListener(listener, config)
	}
	r := &Relay{Address: listener.Addr().String(), answers: map[string]string{
		"EHLO": "250-ready\r\n250 AUTH PLAIN",
		"AUTH": "235 signed in",
		"DATA": "354 go on",
		"QUIT": "221 bye",
	}}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go r.serve(textproto.NewConn(conn))
		}
	}()
	return r
}

// Answer sets the reply to a command such as "RCPT", or to "." for the end of a message.
func (r *Relay) Answer(command, reply string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answers[command] = reply
}

// Messages returns what the relay has taken.
func (r *Relay) Messages() []Message {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.messages)
}

// Commands returns every command that the relay was sent, a line each.
func (r *Relay) Commands() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Join(r.commands, "\n")
}

func (r *Relay) serve(conn *textproto.Conn) {
	defer conn.Close()
	reply := "220 ready"
	for conn.PrintfLine("%s", reply) == nil {
		if strings.HasPrefix(reply, "354") {
			raw, _ := conn.ReadDotBytes() // after an error, the next write fails too
			reply = r.take(raw)
			continue
		}
		line, err := conn.ReadLine()
		if err != nil {
			return
		}
		reply = r.replyTo(line)
	}
}

func (r *Relay) replyTo(line string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.commands = append(r.commands, line)
	command, _, _ := strings.Cut(line, " ")
	if reply, ok := r.answers[command]; ok {
		return reply
	}
	return "250 ok"
}

func (r *Relay) take(raw []byte) (reply string) {
	reply = r.replyTo(".")
	message, err := parse(raw)
	if err != nil {
		return "554 " + err.Error()
	}
	if strings.HasPrefix(reply, "250") {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.messages = append(r.messages, message)
	}
	return reply
}

func parse(raw []byte) (Message, error) {
	parsed, err := mail.ReadMessage(bytes.NewReader(raw))
	if err != nil {
		return Message{}, err
	}
	message := Message{Header: parsed.Header}
	_, parameters, _ := mime.ParseMediaType(parsed.Header.Get("Content-Type"))
	if parameters["boundary"] == "" {
		text, err := io.ReadAll(quotedprintable.NewReader(parsed.Body))
		message.Text = string(text)
		return message, err
	}
	parts := multipart.NewReader(parsed.Body, parameters["boundary"])
	for _, into := range []*string{&message.Text, &message.HTML} {
		part, err := parts.NextPart()
		if err != nil {
			return message, err
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return message, err
		}
		*into = string(content)
	}
	return message, nil
}
