package monitor

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode"

	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

// Keys explains the keys of a Terminal.
const Keys = "u 👍   d 👎   o open   n next   p previous   l latest   q quit"

const (
	clearLine = "\r\x1b[K"
	escape    = '\x1b'
	controlC  = '\x03'
	controlD  = '\x04'
)

// Terminal prints alerts as they come and takes single keys, in a terminal in raw mode. The keys
// apply to the alert named on the last line, which a new arrival never changes under the user's finger.
type Terminal struct {
	in  io.Reader
	out io.Writer

	mu    sync.Mutex
	items []wire.MessageItem
	// dropped counts the items that were forgotten, so that the numbers of the rest stay.
	dropped int
	// current is the index of the item that the keys apply to, or len(items) if all are answered.
	current int
}

// NewTerminal reads keys from in and writes to out.
func NewTerminal(in io.Reader, out io.Writer) *Terminal { return &Terminal{in: in, out: out} }

// Show implements Screen.
func (t *Terminal) Show(_ context.Context, m wire.Message) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	var lines []string
	add := func(item wire.MessageItem) {
		t.items = append(t.items, item)
		lines = append(lines, fmt.Sprintf("[%d] %s", t.dropped+len(t.items), label(item)))
	}
	if item, ok := m.Single(); ok {
		add(item)
		for _, line := range append(details(item), text.Line(item.URL)) {
			if line != "" {
				lines = append(lines, "    "+line)
			}
		}
	} else {
		lines = append(lines, text.Line(m.Heading))
		for _, item := range m.Items {
			add(item)
		}
		if m.NoneURL != "" {
			add(wire.MessageItem{Title: "None of the held ones (press o)", URL: m.NoneURL})
		}
		if m.More > 0 {
			add(wire.MessageItem{Title: fmt.Sprintf("and %d more", m.More), URL: m.MoreURL})
		}
	}
	// Only what lies behind the current item is forgotten.
	forget := min(t.current, max(0, len(t.items)-remembered))
	t.items = t.items[forget:]
	t.dropped += forget
	t.current -= forget
	return t.print(append(lines, "")...)
}

// Say implements Screen.
func (t *Terminal) Say(line string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	_ = t.print(text.Line(line)) // there is nowhere else to say it
}

// print writes lines above the prompt, which is short enough not to wrap even in wide characters.
func (t *Terminal) print(lines ...string) error {
	var out strings.Builder
	out.WriteString(clearLine)
	for _, line := range lines {
		out.WriteString(line + "\r\n")
	}
	if t.current < len(t.items) {
		title := text.Shorten(text.Line(t.items[t.current].Title), 30)
		fmt.Fprintf(&out, "[%d] %s  u/d/o/n? ", t.dropped+t.current+1, title)
	}
	_, err := io.WriteString(t.out, out.String())
	return err
}

// Listen implements Screen.
func (t *Terminal) Listen(ctx context.Context, choose func(Action, wire.MessageItem)) error {
	keys := make(chan rune)
	go readKeys(ctx, t.in, keys)
	defer fmt.Fprint(t.out, clearLine)
	for {
		select {
		case <-ctx.Done():
			return nil
		case key, ok := <-keys:
			if !ok || key == 'q' || key == controlC || key == controlD {
				return nil
			}
			if action, item := t.press(key); action != "" {
				choose(action, item)
			}
		}
	}
}

// readKeys leaves out escape sequences: the left arrow ends in a D, which must not rate anything.
func readKeys(ctx context.Context, in io.Reader, keys chan<- rune) {
	defer close(keys)
	reader := bufio.NewReader(in)
	for {
		key, _, err := reader.ReadRune()
		if err != nil {
			return
		}
		if key == escape {
			_, _ = reader.Discard(reader.Buffered()) // a sequence arrives in one piece
			continue
		}
		select {
		case keys <- unicode.ToLower(key):
		case <-ctx.Done():
			return
		}
	}
}

// press moves the cursor, and returns the action that the key asks for, if any.
func (t *Terminal) press(key rune) (action Action, item wire.MessageItem) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.current < len(t.items) {
		item = t.items[t.current]
	}
	var lines []string
	answer := func(chosen Action, sign string) {
		action = chosen
		lines = []string{fmt.Sprintf("[%d] %s", t.dropped+t.current+1, sign)}
	}
	switch {
	case key == 'u' && canRate(item):
		answer(Up, "👍")
		t.current++
	case key == 'd' && canRate(item):
		answer(Down, "👎")
		t.current++
	case key == 'o' && canOpen(item): // the cursor stays, for a thumb after reading
		answer(Open, "opened")
	case key == 'n' || key == ' ':
		t.current = min(t.current+1, len(t.items))
	case key == 'p':
		t.current = max(t.current-1, 0)
	case key == 'l':
		t.current = max(len(t.items)-1, 0)
	case key == 'u' || key == 'd' || key == 'o':
		lines = []string{"That does not apply here. Press n for the next alert or p for the previous one."}
	default:
		lines = []string{Keys}
	}
	_ = t.print(lines...) // Show reports a terminal that has gone
	return action, item
}
