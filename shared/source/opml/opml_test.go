package opml

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"feedme/shared/domain"
)

func file(outlines string) string {
	return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<opml version=\"2.0\">\n<head><title>Mine</title></head>\n<body>\n" + outlines + "\n</body>\n</opml>\n"
}

func expect(t *testing.T, source string, want ...Feed) {
	t.Helper()
	if got, skipped, err := Parse([]byte(source)); err != nil || skipped != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s\ngot %+v, skipped %+v, %v", source, got, skipped, err)
	}
}

func TestFoldersBecomeTopics(t *testing.T) {
	expect(t, file(`<outline xmlUrl="https://a.example/"/>
		<outline text="Work"><outline text="Go">
			<outline text="A" xmlUrl="https://A.example/"/>
			<outline title="B"><outline title="B" xmlUrl="https://b.example/" category="/Tools/CLI,work"/></outline>
		</outline></outline>
		<outline text="Empty"/>
		<outline text="Home"><outline text="A again" xmlUrl="https://a.example/"></outline></outline>`),
		Feed{URL: "https://a.example/", Title: "A", Topics: []string{"Work", "Go", "Home"}},
		Feed{URL: "https://b.example/", Title: "B", Topics: []string{"Work", "Go", "Tools", "CLI"}})
}

func TestSloppyOutlines(t *testing.T) {
	const address = "https://a.example/?a=1&copy=2"
	for outline, title := range map[string]string{
		`<outline text="R&D" xmlUrl="https://a.example/?a=1&copy=2"/>`:                                              "R&D",
		`<outline text="R&amp;amp;D&nbsp;news" xmlUrl="https://a.example/?a=1&amp;amp;copy=2"/>`:                    "R&D news",
		`<outline text="The "best" <3" xmlUrl="https://a.example/?a=1&copy=2"/>`:                                    `The "best" <3`,
		`<outline text=""Quoted"" xmlUrl="https://a.example/?a=1&copy=2" />`:                                        `"Quoted"`,
		`<outline text="A" description="See <a href="/b">this</a>" xmlUrl="https://a.example/?a=1&copy=2"/>`:        "A",
		`<OUTLINE TEXT='Ada's "x="y"' XMLURL = ' feed://a.example/?a=1&copy=2 '>`:                                   `Ada's "x="y"`,
		`<outline text="A" type="rss" url="https://a.example/?a=1&copy=2"/>`:                                        "A",
		`<outline text="A" type="link" URL="https://a.example/?a=1&copy=2"/>`:                                       "A",
		`<outline text="A"xmlUrl="https://a.example/?a=1&copy=2"/> stray words`:                                     "A",
		`<outline text="A" starred=yes xmlUrl="https://a.example/?a=1&copy=2"/>`:                                    "A",
		`<outline text="https://a.example/?a=1&copy=2" xmlUrl="https://a.example/?a=1&copy=2"/>`:                    "",
		`<outline title="" text="A" xmlUrl="https://a.example/?a=1&copy=2"/><!-- <outline xmlUrl="b.example"/> -->`: "A",
	} {
		expect(t, file(outline), Feed{URL: address, Title: title})
	}
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	clean := file("<outline\ntext=\"Café\"\nxmlUrl=\"https://a.example/\"/>")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	narrow, _ := charmap.Windows1252.NewEncoder().String(clean)
	for _, source := range []string{
		"\ufeff" + clean, wide, strings.Replace(narrow, "UTF-8", "windows-1252", 1),
		strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), "\n\n" + clean + "\x1a",
	} {
		expect(t, source, Feed{URL: "https://a.example/", Title: "Café"})
	}
	for source, want := range map[string]string{
		narrow: "line 6 is not UTF-8", strings.Replace(clean, "UTF-8", "ISO-8859-1", 1): "declares another encoding",
	} {
		if _, _, err := Parse([]byte(source)); !errors.Is(err, domain.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSkippedOutlinesAreReported(t *testing.T) {
	feeds, skipped, err := Parse([]byte(file(`<outline text="Site" htmlUrl="https://ada:hunter2@a.example/?key=hunter2"/>
		<outline text="Local" xmlUrl="file:///feed.xml"/><outline text="Blank" xmlUrl=""/><outline xmlUrl="https://b.example/"/>`)))
	if err != nil || len(feeds) != 1 || len(skipped) != 3 {
		t.Fatalf("got %v, skipped %v, %v", feeds, skipped, err)
	}
	if s := skipped[0]; s.Title != "Site" || s.URL != "https://a.example/" || !strings.Contains(s.Why, "no feed address") || !strings.Contains(skipped[1].Why, "https://") {
		t.Errorf("skipped %+v", skipped)
	}
}

func TestRefusals(t *testing.T) {
	for source, want := range map[string]error{
		"":                      domain.ErrInvalid,
		"<rss><channel/></rss>": domain.ErrInvalid,
		"<opml><body><outline":  domain.ErrInvalid,
		file(strings.Repeat(" ", domain.MaxOPMLBytes)):        domain.ErrTooLarge,
		file(strings.Repeat(`<outline xmlUrl="a"/>`, 20_001)): domain.ErrTooLarge,
	} {
		if _, _, err := Parse([]byte(source)); !errors.Is(err, want) {
			t.Errorf("%.30q: got %v, want %v", source, err, want)
		}
	}
}

func TestAnExportReadsBack(t *testing.T) {
	feeds := []Feed{
		{URL: "https://a.example/?a=1&b=2", Private: true},
		{URL: "https://b.example/", Title: `"B" <b>&</b> x="y"/>`, Topics: []string{"CI/CD", "Кухня"}},
	}
	var out bytes.Buffer
	if err := Write(&out, "Ada's <feeds>", feeds); err != nil {
		t.Fatal(err)
	}
	expect(t, out.String(), feeds...)
}

func FuzzParse(f *testing.F) {
	f.Add(file(`<outline text="a "b" &c"><outline xmlUrl='feed://d/e' category="f/g"/></outline>`))
	f.Fuzz(func(t *testing.T, source string) {
		feeds, _, err := Parse([]byte(source))
		if _, refused := domain.RefusalOf(err); err != nil && !refused {
			t.Fatalf("the error %v is not one for users", err)
		}
		listed := map[string]bool{}
		for _, f := range feeds {
			if listed[f.URL] || !strings.HasPrefix(f.URL, "http") {
				t.Errorf("%q is repeated, or not a web address", f.URL)
			}
			listed[f.URL] = true
		}
	})
}
