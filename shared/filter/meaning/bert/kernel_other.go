//go:build !amd64 && !arm64

package bert

func vectorKernels() []kernel { return nil }

func fastestFloats() floatRoutines { return portableFloats }
