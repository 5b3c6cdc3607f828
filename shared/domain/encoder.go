package domain

// Encoder names what makes this release's sentence vectors: the model, and how many tokens it reads. Stored vectors
// and models carry the name, since one encoder's vectors mean nothing to another. It must change whenever a text's
// vector does by more than rounding.
const Encoder = "granite-r2-128"

// ForThisEncoder returns a stored model as this release may use it. One that was fitted with another encoder loses
// its taste and its thresholds, and so holds nothing until it is fitted again.
func (m UserModel) ForThisEncoder() UserModel {
	if m.Encoder == Encoder || m.Taste == nil {
		return m
	}
	return UserModel{SVM: m.SVM, Questions: m.Questions, Examples: m.Examples, Relearning: true}
}

// OfAnotherEncoder reports whether the model was fitted by a release that had another encoder.
func (f Fit) OfAnotherEncoder() bool { return f.Version != 0 && f.Encoder != Encoder }
