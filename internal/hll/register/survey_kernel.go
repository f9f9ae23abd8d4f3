//go:build amd64 || arm64

package register

const hasSurveyKernel = true

//go:noescape
func surveySteps(registers []byte, highest byte) (used, sum int, impossible bool)
