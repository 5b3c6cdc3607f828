package opml

import (
	"net/http"
	"strings"

	"golang.org/x/net/html"

	"feedme/shared/domain"
	"feedme/shared/source/markup"
)

// These bound the memory that a file can claim.
const (
	maxDepth    = 64 // of folders; deeper ones become siblings
	maxAttrs    = 64
	maxOutlines = 10 * domain.MaxSubscriptions // a feed is listed again in each of its folders
)

var (
	errTooLarge = domain.ErrTooLarge.Errorf("the file is larger than the limit of %d MiB; split it",
		domain.MaxOPMLBytes>>20)
	errTooMany = domain.ErrTooLarge.Errorf("the file lists more than the limit of %d entries; split it", maxOutlines)
	errNotOPML = domain.ErrInvalid.Errorf("the file is not OPML: it has no <opml> element; " +
		"export the subscriptions as OPML, and unzip the export if it is an archive")
	errTruncated = domain.ErrInvalid.Errorf("the file breaks off before </opml>; export or download it again")
)

// listed is an <outline> of a file, which is a feed or a folder.
type listed struct {
	attrs       markup.Attrs
	parent      *listed
	depth       int
	hasChildren bool
	topic       string // the name that it gives the feeds within it
}

// readOutlines returns the outlines of a file in its order. It reads with the HTML tokenizer, since exporters
// write much that an XML parser would refuse.
func readOutlines(body []byte) ([]*listed, error) {
	if len(body) > domain.MaxOPMLBytes {
		return nil, errTooLarge
	}
	if http.DetectContentType(body) == "application/zip" { // its bytes are in no encoding
		return nil, errNotOPML
	}
	content, err := markup.DecodeFile(body)
	if err != nil {
		return nil, err
	}
	tokens := html.NewTokenizer(strings.NewReader(escapeValues(content)))
	tokens.AllowCDATA(true)
	var all []*listed
	var open *listed
	begun := false
	for len(all) <= maxOutlines {
		kind := tokens.Next()
		tokens.NextIsNotRawText() // in XML, <title> is an element like any other
		// The tokenizer, as HTML has it, takes the slash of <a b=c/> for part of the value.
		isEmpty := strings.HasSuffix(string(tokens.Raw()), "/>")
		tag, hasAttrs := tokens.TagName()
		name := string(tag)
		isRoot := name == "opml" || strings.HasSuffix(name, ":opml")
		ends := kind == html.EndTagToken
		switch {
		case kind == html.ErrorToken && begun:
			return nil, errTruncated
		case kind == html.ErrorToken:
			return nil, errNotOPML
		case isRoot && (isEmpty || ends && begun):
			return all, nil
		case isRoot:
			begun = !ends
		case name != "outline" || !begun:
		case ends && open != nil:
			open = open.parent
		case !ends:
			outline := within(open)
			if hasAttrs {
				outline.attrs = markup.ReadAttrs(tokens, maxAttrs)
			}
			outline.topic = outline.name(maxTopic)
			all = append(all, outline)
			if !isEmpty {
				open = outline
			}
		}
	}
	return nil, errTooMany
}

// within returns a new outline in a folder, which is nil at the top.
func within(folder *listed) *listed {
	if folder != nil && folder.depth == maxDepth {
		folder = folder.parent
	}
	if folder == nil {
		return &listed{}
	}
	folder.hasChildren = true
	return &listed{parent: folder, depth: folder.depth + 1}
}
