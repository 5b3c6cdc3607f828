package filter

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/svm"
)

// The bounds of an SVM, which keep a user's model under 8 KB.
const (
	svmMembers = 32
	svmRatings = 160
	svmStep    = 32 // ratings between rebuilds, once doubling would take longer
	svmCost    = 1
)

// margin is the SVM's output, positive for a like. A member without an opinion counts as undecided.
func margin(machine domain.SVM, opinions map[string]int8) float64 {
	n := len(machine.Members)
	input := make([]int32, n)
	for i, member := range machine.Members {
		input[i] = int32(opinions[member])
	}
	sum := float64(machine.Bias)
	for v, weight := range machine.Weights {
		var dot int32
		for i, b := range machine.Vectors[v*n:][:n] {
			dot += int32(int8(b)) * input[i]
		}
		sum += float64(weight) * svm.Kernel(float64(dot)/(math.MaxInt8*math.MaxInt8), n)
	}
	return sum
}

// fitSVM trains on the opinions as they stood before each rating. Recomputed now, they would
// contain the very rating that they are to predict.
func fitSVM(user string, ratings []*domain.Rating) domain.SVM {
	var rows []map[string]int8
	var labels []float64
	for _, r := range ratings {
		if r.Reading != nil && len(rows) < svmRatings {
			rows, labels = append(rows, r.Reading.Opinions), append(labels, float64(r.Thumb))
		}
	}
	machine := domain.SVM{Members: informative(user, rows, labels)}
	if len(machine.Members) == 0 || !slices.Contains(labels, 1) || !slices.Contains(labels, -1) {
		return domain.SVM{}
	}
	inputs := make([][]float64, len(rows))
	for i, row := range rows {
		inputs[i] = make([]float64, len(machine.Members))
		for j, member := range machine.Members {
			inputs[i][j] = float64(row[member]) / math.MaxInt8
		}
	}
	weights, bias := svm.Train(inputs, labels, svmCost)
	machine.Bias = float32(bias)
	for i, weight := range weights {
		if math.Abs(weight) < 1e-9 {
			continue
		}
		machine.Weights = append(machine.Weights, float32(weight))
		for _, member := range machine.Members {
			machine.Vectors = append(machine.Vectors, byte(rows[i][member]))
		}
	}
	return machine
}

// informative picks the user and the members whose opinions vary most with the user's thumbs,
// whether with them or against.
func informative(user string, rows []map[string]int8, labels []float64) []string {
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
