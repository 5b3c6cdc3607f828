package examples

import (
	"errors"
	"strings"

	"golang.org/x/net/html"

	"feedme/shared/domain"
	"feedme/shared/source/feed"
)

// readFeed reads RSS, Atom or JSON Feed. It takes bytes, because a feed may declare its own encoding.
func readFeed(file []byte, c *collector) error {
	document, err := feed.Parse(file, "", "")
	// The feed reader's own advice is about addresses and publishers.
	if errors.Is(err, domain.ErrTooLarge) {
		return domain.ErrTooLarge.Errorf("a feed may have at most %d entries and %d MiB; split it",
			domain.MaxFeedEntries, domain.MaxFeedBytes>>20)
	}
	if err != nil {
		return domain.ErrInvalid.Errorf("this is not a whole RSS, Atom or JSON feed; give %s", formats)
	}
	for _, e := range document.Entries {
		if err := c.add(entry{title: e.Title, summary: e.Summary, url: e.URL}); err != nil {
			return err
		}
	}
	return nil
}

// readBookmarks reads the bookmark file of browsers, which is also how Feedly exports its boards, and the
// pages of links that Pocket and Instapaper export.
func readBookmarks(content string, c *collector) error {
	tokens := html.NewTokenizer(strings.NewReader(content))
	var address string
	var title strings.Builder
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		switch {
		case token.Type == html.TextToken:
			title.WriteString(token.Data)
		case token.Type == html.StartTagToken && token.Data == "a":
			address = href(token)
			title.Reset()
		case token.Type == html.EndTagToken && token.Data == "a":
			if err := c.add(entry{title: title.String(), url: address}); err != nil {
				return err
			}
			title.Reset()
		}
	}
	return nil
}

func href(anchor html.Token) string {
	for _, attribute := range anchor.Attr {
		if attribute.Key == "href" {
			return attribute.Val
		}
	}
	return ""
}
