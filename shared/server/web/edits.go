package web

import (
	"html/template"
	"net/url"
	"slices"
	"strings"

	"feedme/shared/domain"
)

// Saving a form must change only what the user changed: the page may be old, and someone else may have changed
// another field since. So a template fills its fields through Typed and Ticked, which note each saved value, and
// ends the form with Baseline, which posts a fingerprint of each. The handler then asks which fields differ.

const baselineField = "baseline"

// Typed returns what was typed in a field of a refused form, and otherwise the field's saved value.
func (v *visit) Typed(name, saved string) string {
	v.saved.Set(name, saved)
	if v.cameBack(name) {
		return v.r.PostForm.Get(name)
	}
	return saved
}

// Ticked is Typed for a checkbox or a radio button.
func (v *visit) Ticked(name, value string, saved bool) bool {
	if saved {
		v.saved.Add(name, value)
	} else {
		v.saved.Add(name, "")
	}
	if v.cameBack(name) {
		return slices.Contains(v.r.PostForm[name], value)
	}
	return saved
}

// Baseline returns the hidden field that ends a form which edits something saved.
func (v *visit) Baseline() template.HTML {
	refused := v.postedBaseline()
	fingerprints := url.Values{}
	for name, values := range v.saved {
		if refused.Has(name) { // the field shows what was typed over the older value
			fingerprints.Set(name, refused.Get(name))
		} else {
			fingerprints.Set(name, fingerprint(values))
		}
	}
	clear(v.saved)
	value := template.HTMLEscapeString(fingerprints.Encode())
	return template.HTML(`<input type="hidden" name="` + baselineField + `" value="` + value + `">`)
}

// changed reports whether the user changed any of the fields. Without a baseline, any that was posted counts.
func (v *visit) changed(names ...string) bool {
	baseline := v.postedBaseline()
	return slices.ContainsFunc(names, func(name string) bool {
		if !baseline.Has(name) {
			return v.r.PostForm.Has(name)
		}
		return baseline.Get(name) != fingerprint(v.r.PostForm[name])
	})
}

// ifChanged returns a pointer to the value read from a field if the user changed that field, and otherwise nil,
// which in a request to the service means to leave it.
func ifChanged[T any](v *visit, name string, value T) *T {
	if !v.changed(name) {
		return nil
	}
	return &value
}

// edited is ifChanged for a text field.
func (v *visit) edited(name string) *string { return ifChanged(v, name, v.field(name)) }

// cameBack reports whether the page shows a form again, unsaved, that has a field. Browsers do not post a checkbox
// that is not ticked, but the baseline names it.
func (v *visit) cameBack(name string) bool {
	return v.flash.Typed.Has(name) || v.postedBaseline().Has(name)
}

func (v *visit) postedBaseline() url.Values {
	if v.baseline == nil {
		v.baseline, _ = url.ParseQuery(v.r.PostForm.Get(baselineField)) // what cannot be read counts as changed
	}
	return v.baseline
}

// fingerprint ignores what browsers alter by themselves: line endings, order, and values that are empty.
func fingerprint(values []string) string {
	var tidy []string
	for _, value := range values {
		value = strings.TrimSpace(strings.ReplaceAll(value, "\r\n", "\n"))
		if value != "" {
			tidy = append(tidy, value)
		}
	}
	slices.Sort(tidy)
	return domain.HashID(8, slices.Compact(tidy)...)
}
