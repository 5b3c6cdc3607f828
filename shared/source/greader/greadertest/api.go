package greadertest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"feedme/shared/domain"
)

const (
	stateRead    = "user/-/state/com.google/read"
	stateStarred = "user/-/state/com.google/starred"
)

// object is a JSON object of an answer.
type object = map[string]any

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /accounts/ClientLogin", s.signIn)
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /reader/api/0/user-info":              func(w http.ResponseWriter, _ *http.Request) { answer(w, object{}) },
		"GET /reader/api/0/token":                  func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, s.csrfKey()) },
		"GET /reader/api/0/subscription/list":      s.listFeeds,
		"POST /reader/api/0/subscription/edit":     s.subscribe,
		"GET /reader/api/0/stream/items/ids":       s.listIDs,
		"POST /reader/api/0/stream/items/contents": s.listContents,
		"POST /reader/api/0/edit-tag":              s.editTag,
	} {
		mux.HandleFunc(pattern, s.signedIn(handler))
	}
	return mux
}

func answer(w http.ResponseWriter, body object) {
	_ = json.NewEncoder(w).Encode(body) // it fails only if the client has gone
}

func (s *Server) auth() string { return Username + "/" + domain.HashID(20, s.password) }

func (s *Server) csrfKey() string {
	if s.product == domain.FreshRSS {
		return domain.HashID(20, s.auth())
	}
	return s.auth()
}

func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.FormValue("Email") != Username || r.FormValue("Passwd") != s.password {
		http.Error(w, "Unauthorized", http.StatusUnauthorized)
		return
	}
	fmt.Fprintf(w, "SID=%s\nLSID=null\nAuth=%s\n", s.auth(), s.auth())
}

// signedIn checks a request's credentials, and runs its handler under the lock.
func (s *Server) signedIn(handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		hasHeader := r.Header.Get("Authorization") == "GoogleLogin auth="+s.auth()
		hasKey := r.Method == http.MethodGet || r.FormValue("T") == s.csrfKey()
		if hasHeader && hasKey {
			handler(w, r)
			return
		}
		if s.product == domain.FreshRSS {
			w.Header().Set("Google-Bad-Token", "true")
		} else {
			w.Header().Set("X-Reader-Google-Bad-Token", "true")
		}
		http.Error(w, "Unauthorized", http.StatusUnauthorized)
	}
}

func (s *Server) listFeeds(w http.ResponseWriter, _ *http.Request) {
	listed := []object{}
	for _, f := range s.feeds {
		listed = append(listed, object{"id": f.Stream, "title": s.escape(f.Title), "categories": []object{{"label": f.Folder}}})
	}
	answer(w, object{"subscriptions": listed})
}

func (s *Server) escape(title string) string {
	if s.product != domain.FreshRSS {
		return title
	}
	return strings.NewReplacer("&", "＆", "<", "＜", ">", "＞").Replace(title)
}

func (s *Server) subscribe(w http.ResponseWriter, r *http.Request) {
	added := s.addFeed("", strings.TrimPrefix(r.FormValue("a"), "user/-/label/"))
	added.url = strings.TrimPrefix(r.FormValue("s"), "feed/")
	if err := s.fetch(added); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	fmt.Fprint(w, "OK")
}

// listIDs orders and pages as each reader does: Miniflux by the publisher's date and an offset, and FreshRSS by id
// and the last id of the page before.
func (s *Server) listIDs(w http.ResponseWriter, r *http.Request) {
	onlyRead := r.FormValue("s") == stateRead
	if s.product == domain.FreshRSS {
		onlyRead = r.FormValue("it") == stateRead
	}
	onlyUnread := r.FormValue("xt") == stateRead
	onlyStarred := r.FormValue("s") == stateStarred
	var listed []*Entry
	for _, e := range s.entries {
		if (e.Read || !onlyRead) && (!e.Read || !onlyUnread) && (e.Starred || !onlyStarred) {
			listed = append(listed, e)
		}
	}
	slices.SortFunc(listed, func(a, b *Entry) int {
		if s.product == domain.FreshRSS {
			return cmp.Compare(b.id, a.id)
		}
		return cmp.Or(b.Published.Compare(a.Published), cmp.Compare(b.id, a.id))
	})

	size, _ := strconv.Atoi(r.FormValue("n"))
	after, _ := strconv.Atoi(r.FormValue("c"))
	if s.product == domain.Miniflux {
		size = min(size, 10_000)
		listed = listed[min(after, len(listed)):]
	} else if after > 0 {
		listed = slices.DeleteFunc(listed, func(e *Entry) bool { return e.id >= domain.EntryID(after) })
	}
	refs := []object{}
	for _, e := range listed[:min(size, len(listed))] {
		refs = append(refs, object{"id": fmt.Sprint(e.id)})
	}
	page := object{"itemRefs": refs}
	switch {
	case s.product == domain.Miniflux && len(listed) > size:
		page["continuation"] = strconv.Itoa(after + size)
	case s.product == domain.FreshRSS && len(listed) >= size:
		page["continuation"] = fmt.Sprint(listed[size-1].id)
	}
	answer(w, page)
}

// idsOf takes every id for hexadecimal, as Miniflux did before 2.2.9. So only the long form means the same to all.
func idsOf(r *http.Request) []domain.EntryID {
	var ids []domain.EntryID
	for _, written := range r.Form["i"] {
		id, _ := strconv.ParseUint(path.Base(written), 16, 64)
		ids = append(ids, domain.EntryID(id))
	}
	return ids
}

func (s *Server) listContents(w http.ResponseWriter, r *http.Request) {
	items := []object{}
	for _, id := range idsOf(r) {
		if entry, exists := s.entries[id]; exists {
			items = append(items, s.item(entry))
		}
	}
	answer(w, object{"items": items})
}

func (s *Server) item(e *Entry) object {
	states := "user/1/state/com.google/"
	var tags []string
	if s.product == domain.FreshRSS {
		states = "user/-/state/com.google/"
		tags = e.Tags
	}
	categories := append([]string{states + "reading-list"}, tags...)
	if e.Read {
		categories = append(categories, states+"read")
	}
	if e.Starred {
		categories = append(categories, states+"starred")
	}
	item := object{
		"id":            fmt.Sprintf("tag:google.com,2005:reader/item/%016x", uint64(e.id)),
		"title":         s.escape(e.Title),
		"author":        e.Author,
		"categories":    categories,
		"crawlTimeMsec": fmt.Sprint(e.fetched.UnixMilli()),
		"published":     e.Published.Unix(),
		"canonical":     []object{{"href": e.URL}},
		"summary":       object{"content": e.Content},
		"origin":        object{"streamId": e.stream},
	}
	if s.product == domain.Miniflux {
		item["updated"] = e.changed.Unix()
	}
	return item
}

func (s *Server) editTag(w http.ResponseWriter, r *http.Request) {
	for _, id := range idsOf(r) {
		s.tag(id, cmp.Or(r.FormValue("a"), r.FormValue("r")), r.FormValue("a") != "")
	}
	fmt.Fprint(w, "OK")
}
