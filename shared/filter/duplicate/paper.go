package duplicate

import (
	"cmp"
	"regexp"
	"strings"

	"feedme/shared/domain"
)

const arxivID = `(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?:v\d+)?`

var (
	arxivPath = regexp.MustCompile(`^/(?:abs|pdf|html|papers|overview)/` + arxivID + `(?:\.pdf)?$`)
	arxivDOI  = regexp.MustCompile(`^10\.48550/arxiv\.` + arxivID + `$`)
	doiEnding = regexp.MustCompile(`(?:^|[/:])(10\.\d{4,9}/\S+)$`)
	// doiView is what publishers add to a DOI to name one view or version of the paper.
	doiView = regexp.MustCompile(`(?:/(?:abstract|full|fulltext|pdf|epdf|meta|html)|\.(?:abstract|full|short|pdf))+$`)
	version = regexp.MustCompile(`v\d+$`)

	arxivHosts = set("arxiv.org export.arxiv.org ar5iv.org ar5iv.labs.arxiv.org alphaxiv.org huggingface.co")
)

// linkedPaper returns the DOI or arXiv id of the paper that the link leads to.
func linkedPaper(l link) string {
	path := strings.ToLower(l.path)
	switch {
	case arxivHosts[l.host]:
		if id := arxivPath.FindStringSubmatch(path); id != nil {
			return "arxiv:" + id[1]
		}
	case l.host == "nature.com" && strings.HasPrefix(path, "/articles/"):
		return doi("10.1038/" + strings.TrimPrefix(path, "/articles/"))
	case l.host == "biorxiv.org" || l.host == "medrxiv.org":
		return version.ReplaceAllString(doi(path), "")
	case l.host == "journals.plos.org":
		return doi(strings.TrimPrefix(strings.ReplaceAll(strings.ToLower(l.query), "%2f", "/"), "id="))
	}
	return doi(path)
}

// statedPaper returns the paper that the source says this alert is. An id in the summary is not
// used: it is as likely to be one that the alert cites, corrects or retracts.
func statedPaper(alert domain.Alert) string {
	return doi(strings.ToLower(strings.TrimSpace(alert.Attributes["doi"].Text)))
}

func doi(s string) string {
	if !strings.Contains(s, "10.") {
		return ""
	}
	found := doiEnding.FindStringSubmatch(s)
	if found == nil {
		return ""
	}
	if id := arxivDOI.FindStringSubmatch(found[1]); id != nil {
		return "arxiv:" + id[1]
	}
	return "doi:" + doiView.ReplaceAllString(found[1], "")
}

// Paper returns the DOI or arXiv id of the paper that an alert is, or "".
func Paper(alert domain.Alert) string {
	return cmp.Or(linkedPaper(parseLink(alert.URL)), statedPaper(alert))
}

var paperMention = regexp.MustCompile(`(?:arxiv: ?|arxiv\.org/(?:abs|pdf)/)` + arxivID + `|\b10\.\d{4,9}/\S+`)

// MentionedPapers returns the DOIs and arXiv ids in a text, in the form that Paper gives them.
func MentionedPapers(text string) []string {
	var papers []string
	for _, found := range paperMention.FindAllStringSubmatch(strings.ToLower(text), -1) {
		if found[1] != "" {
			papers = append(papers, "arxiv:"+found[1])
		} else {
			papers = append(papers, doi(strings.TrimRight(found[0], ".,;)]")))
		}
	}
	return papers
}
