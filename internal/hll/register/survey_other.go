//go:build !amd64 && !arm64

package register

const hasSurveyKernel = false

func surveySteps([]byte, byte) (used, sum int, impossible bool) { return 0, 0, false }
