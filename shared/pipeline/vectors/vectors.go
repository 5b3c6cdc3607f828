// Package vectors gives alerts and examples their sentence vectors, for the classify and train steps. A text is
// encoded once, and its vector is then read from the table.
package vectors

import (
	"context"
	"log/slog"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/filter/meaning"
	"feedme/shared/store"
)

// Source reads, makes and stores vectors. It is safe for concurrent use.
type Source struct {
	Store   *store.Store
	Encoder meaning.Encoder
	Log     *slog.Logger
}

// Ready reports whether new vectors can be made.
func (s *Source) Ready() bool { return s.Encoder.State() == meaning.Ready }

// Loading reports whether the model is still on its way.
func (s *Source) Loading() bool { return s.Encoder.State() == meaning.Loading }

// Request asks for the vectors of some items.
type Request struct {
	Team domain.Team
	// Owner is the user to whom any private items belong.
	Owner string
	// Items are encoded in order, so the most useful should come first.
	Items []*filter.Item
	// Patience is how long encoding may take.
	Patience time.Duration
	// LikelyNew is set if the items have only just arrived, so that looking for stored vectors is not worth a read.
	LikelyNew bool
	// Provisional is set if the caller will ask again, with more patience, for what is not ready in time. Running out
	// of time is then not logged.
	Provisional bool
	// Continue, if set, is called when time ran out after some vectors were made. A fit uses it to ask for another fit,
	// which encodes the rest.
	Continue func(context.Context) error
}

// Attach gives each item that has text its vector, and reports whether every one of them got it. It does not wait
// for a model that is still being downloaded. Only the table's failure is an error: the filter can do without.
func (s *Source) Attach(ctx context.Context, r Request) (complete bool, err error) {
	if s.Encoder.State() == meaning.Off {
		return false, nil
	}
	missing, err := s.attachStored(ctx, r)
	if err != nil || len(missing) == 0 {
		return err == nil, err
	}
	if !s.Ready() {
		return false, nil
	}

	texts := make([]string, len(missing))
	for i, item := range missing {
		texts[i] = item.Text()
	}
	encoding, stop := context.WithTimeout(ctx, r.Patience)
	defer stop()
	encoded, encodeErr := s.Encoder.Encode(encoding, texts)
	made := map[store.VectorRef][]byte{}
	for i, vector := range encoded {
		if vector != nil {
			missing[i].SetVector(vector)
			made[r.ref(missing[i])] = vector
		}
	}
	if encodeErr != nil && ctx.Err() == nil && !r.Provisional {
		s.Log.Warn("some texts are judged by their words alone",
			"team", r.Team.ID, "texts", len(missing)-len(made), "error", encodeErr)
	}
	if err := s.Store.SaveVectors(ctx, r.Team, made); err != nil {
		return false, err
	}
	if encodeErr != nil && len(made) > 0 && r.Continue != nil {
		return false, r.Continue(ctx)
	}
	return encodeErr == nil, nil
}

// attachStored gives the items their stored vectors, and returns those that have text but no stored vector.
func (s *Source) attachStored(ctx context.Context, r Request) (missing []*filter.Item, err error) {
	var wanted []*filter.Item
	var refs []store.VectorRef
	for _, item := range r.Items {
		if item.Text() != "" {
			wanted = append(wanted, item)
			refs = append(refs, r.ref(item))
		}
	}
	if len(refs) == 0 || r.LikelyNew {
		return wanted, nil
	}
	stored, err := s.Store.Vectors(ctx, r.Team.ID, refs)
	if err != nil {
		return nil, err
	}
	for i, item := range wanted {
		if vector, ok := stored[refs[i]]; ok {
			item.SetVector(vector)
		} else {
			missing = append(missing, item)
		}
	}
	return missing, nil
}

func (r Request) ref(item *filter.Item) store.VectorRef {
	alert := item.Alert()
	if alert.Private {
		return store.VectorRef{Owner: r.Owner, ID: alert.ID}
	}
	return store.VectorRef{ID: alert.ID}
}
