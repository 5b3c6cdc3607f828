package filter

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/svm"
)

// CNB is Sen et al.'s collaborative model: each user has an SVM whose inputs are the members' opinions of an alert.
const (
	// svmMembers and svmRatings keep an SVM under 8 KB.
	svmMembers = 32
	svmRatings = 160
	// svmStep is the number of ratings between rebuilds, once doubling would take longer.
	svmStep = 32
	svmCost = 1
)

// svmMargin is the SVM's output, positive for a like. A member without an opinion counts as undecided.
func svmMargin(machine domain.SVM, opinions map[string]int8) float64 {
	n := len(machine.Members)
	input := make([]int32, n)
	for i, member := range machine.Members {
		input[i] = int32(opinions[member])
	}
	margin := float64(machine.Bias)
	for v, weight := range machine.Weights {
		var dot int32
		for i, value := range machine.Vectors[v*n : (v+1)*n] {
			dot += int32(int8(value)) * input[i]
		}
		margin += float64(weight) * svm.Kernel(float64(dot)/(math.MaxInt8*math.MaxInt8), n)
	}
	return margin
}

// updateSVM rebuilds a user's SVM if their ratings have grown enough, or if one that it may rest on has changed.
// The latest ratings include the withdrawn ones.
func updateSVM(previous domain.SVM, user string, latest []domain.Rating, count int64) domain.SVM {
	revisedSince := func(r domain.Rating) bool { return r.Revised && r.At.After(previous.Through) }
	if !svmDue(previous.Ratings, count) && !slices.ContainsFunc(latest, revisedSince) {
		return previous
	}
	machine := fitSVM(user, withoutWithdrawn(latest))
	machine.Ratings = count
	machine.Through = lastRated(latest)
	return machine
}

// svmDue reports whether an SVM built on some ratings is to be rebuilt: at 2, 4, 8 and so on, then at every step,
// and whenever ratings were withdrawn.
func svmDue(built, now int64) bool {
	next := (built/svmStep + 1) * svmStep
	if built < svmStep {
		next = max(2, int64(1)<<bits.Len64(uint64(built)))
	}
	return now >= next || now < built
}

// fitSVM trains on the opinions as they stood before each rating. Recomputed now, they would contain the very
// rating that they are to predict.
func fitSVM(user string, ratings []*domain.Rating) domain.SVM {
	var rows []map[string]int8
	var labels []float64
	for _, r := range ratings {
		if r.Reading != nil && len(rows) < svmRatings {
			rows = append(rows, r.Reading.Opinions)
			labels = append(labels, float64(r.Thumb))
		}
	}
	members := informativeMembers(user, rows, labels)
	if len(members) == 0 || !slices.Contains(labels, 1) || !slices.Contains(labels, -1) {
		return domain.SVM{}
	}
	inputs := make([][]float64, len(rows))
	for i, row := range rows {
		inputs[i] = make([]float64, len(members))
		for j, member := range members {
			inputs[i][j] = float64(row[member]) / math.MaxInt8
		}
	}

	weights, bias := svm.Train(inputs, labels, svmCost)
	machine := domain.SVM{Members: members, Bias: float32(bias)}
	for i, weight := range weights {
		if math.Abs(weight) < 1e-9 {
			continue // not a support vector
		}
		machine.Weights = append(machine.Weights, float32(weight))
		for _, member := range members {
			machine.Vectors = append(machine.Vectors, byte(rows[i][member]))
		}
	}
	return machine
}

// informativeMembers picks the user and the members whose opinions vary most with the user's thumbs, whether with
// them or against.
func informativeMembers(user string, rows []map[string]int8, labels []float64) []string {
	mean := 0.0
	for _, label := range labels {
		mean += label / float64(len(labels))
	}
	covariance := map[string]float64{}
	for i, row := range rows {
		for member, opinion := range row {
			covariance[member] += float64(opinion) * (labels[i] - mean)
		}
	}
	if _, ok := covariance[user]; ok {
		covariance[user] = math.Inf(1)
	}
	members := slices.SortedFunc(maps.Keys(covariance), func(a, b string) int {
		return cmp.Or(cmp.Compare(math.Abs(covariance[b]), math.Abs(covariance[a])), cmp.Compare(a, b))
	})
	return members[:min(len(members), svmMembers)]
}
