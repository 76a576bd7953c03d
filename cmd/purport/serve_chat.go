package main

import (
	"math"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/purport/purport/internal/language/doubt"
	"github.com/purport/purport/internal/server"
	"github.com/purport/purport/internal/server/chat"
)

// fallbackKeyVariable is not OPENAI_API_KEY, which must not go to just any server.
const fallbackKeyVariable = "PURPORT_FALLBACK_KEY"

// chatFlags say who answers a chat request.
type chatFlags struct {
	url, model    string
	timeout       time.Duration
	minConfidence float64
	learn         bool
	maxLearned    int
	checkShare    float64
}

func (f *chatFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.url, "fallback", "", "base `URL` of an OpenAI-compatible server, for the chat requests that are not answered here")
	flags.StringVar(&f.model, "fallback-model", "", "`NAME` of the fallback's model (default: the one that each request names)")
	flags.DurationVar(&f.timeout, "fallback-timeout", chat.DefaultFallbackTimeout, "time limit of the fallback's whole reply")
	flags.Float64Var(&f.minConfidence, "min-confidence", doubt.ActsAt, "answer a chat request here from a confidence of `P`")
	flags.BoolVar(&f.learn, "learn", false, "make a lesson of each valid call that the fallback returns")
	flags.IntVar(&f.maxLearned, "max-learned", server.DefaultMaxLearned, "most such lessons for each user, and for all; the oldest go first")
	flags.Float64Var(&f.checkShare, "check-share", server.DefaultCheckShare, "with --learn, ask the fallback too for this `SHARE` of the sure answers")
}

func (f *chatFlags) configure(c *call, config *server.Config) (err error) {
	if p := f.minConfidence; !(p >= 0 && p <= 1) {
		return usagef("--min-confidence must be between 0 and 1, not %v", p)
	}
	// Zero would mean the default, and would act on a parse that lacked its user's lessons.
	config.MinConfidence = max(f.minConfidence, math.SmallestNonzeroFloat64)
	if f.timeout <= 0 {
		return usagef("--fallback-timeout must be positive, not %v", f.timeout)
	}
	if f.maxLearned < 1 || !(f.checkShare >= 0 && f.checkShare <= 1) {
		return usagef("--max-learned must be at least 1, and --check-share between 0 and 1")
	}
	config.Learn, config.MaxLearned, config.CheckShare = f.learn, f.maxLearned, f.checkShare
	if !c.Flags().Changed("fallback") {
		if f.learn {
			return usagef("--learn needs --fallback")
		} else if f.model != "" {
			return usagef("--fallback-model needs --fallback")
		}
		return nil
	}
	if config.Fallback, err = chat.NewFallback(f.url, f.model, strings.TrimSpace(os.Getenv(fallbackKeyVariable)), f.timeout); err != nil {
		return usageError{err}
	}
	return nil
}
