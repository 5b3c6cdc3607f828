package api

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"feedme/shared/domain"
)

const jsonType = "application/json"

// readBody refuses a body of more than limit bytes, unread if it declares its length.
func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	tooLarge := domain.ErrTooLarge.Errorf("the body is over the limit of %d MiB; send it in parts", limit>>20)
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLarge
	}
	if err != nil {
		return nil, domain.ErrInvalid.Errorf("the body broke off; send it again")
	}
	return data, nil
}

func writeText(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = w.Write([]byte(text)) // it fails only if the caller has gone
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	writeJSONAs(w, jsonType, status, body)
}

func writeJSONAs(w http.ResponseWriter, contentType string, status int, body any) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // it fails only if the caller has gone
}
