// Package program runs purport or a peer as a whole program, and
// measures it.
package program

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// An Outcome is what one run reported, and what it cost.
type Outcome struct {
	SecondsPerEpoch float64 `json:"seconds_per_epoch"`
	ParseMillis     float64 `json:"parse_ms_median"` // the peer's
	PeerAccuracy    float64 `json:"test_accuracy"`
	Accuracy        float64 `json:"accuracy"`
	// CalibrationError is nil if the program has no confidence.
	CalibrationError *float64 `json:"calibration_error"`
	TrainingSeconds  float64  `json:"seconds"`
	Decoder          string   `json:"decoder"`
	Calls            struct {
		ArgumentF1 *float64 `json:"argument_f1"`
	} `json:"calls"`

	Seconds   float64 `json:"-"`
	Mebibytes float64 `json:"-"` // at the peak; zero where the system does not say
}

// Run runs a program. If it prints JSON, the last line fills the outcome.
func Run(ctx context.Context, program string, args ...any) (o Outcome, err error) {
	command := exec.CommandContext(ctx, program)
	for _, arg := range args {
		command.Args = append(command.Args, fmt.Sprint(arg))
	}
	// Left to itself, OpenBLAS picks its fastest kernels.
	command.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OPENBLAS_") })
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	began := time.Now()
	if err := command.Run(); err != nil {
		return o, fmt.Errorf("%s failed: %w\n%s", command, err, bytes.TrimSpace(stderr.Bytes()))
	}
	o.Seconds, o.Mebibytes = time.Since(began).Seconds(), peakMemory(command.ProcessState)
	output := bytes.TrimSpace(stdout.Bytes())
	if last := output[bytes.LastIndexByte(output, '\n')+1:]; bytes.HasPrefix(last, []byte("{")) {
		err = json.Unmarshal(last, &o)
	}
	return o, err
}
