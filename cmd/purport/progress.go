package main

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/purport/purport/train"
)

// trainingProgress returns what to call after each epoch and after the last. It
// prints JSON lines with --json, and draws a bar if standard error is a terminal.
func (c *call) trainingProgress() (each func(train.Progress), end func()) {
	screen, ok := c.ErrOrStderr().(*os.File)
	draw := ok && term.IsTerminal(int(screen.Fd()))
	var bar *progressbar.ProgressBar
	each = func(p train.Progress) {
		if c.json {
			c.printJSON(p)
			return
		}
		if !draw {
			return
		}
		if bar == nil || p.Epoch == 1 { // the networks follow the encoder
			// The bar starts after this epoch, so it must not count towards the pace.
			bar = progressbar.NewOptions(p.Epochs, progressbar.OptionSetWriter(screen), progressbar.OptionShowCount(),
				progressbar.OptionSetPredictTime(true), progressbar.OptionSetWidth(24), progressbar.OptionThrottle(50*time.Millisecond),
				progressbar.OptionSetRenderBlankState(false), progressbar.OptionClearOnFinish())
			_ = bar.Set(p.Epoch - 1)
		}
		label := fmt.Sprintf("loss %7.3f", p.Loss)
		if p.DevAccuracy != nil {
			label += fmt.Sprintf("  dev %4.1f%%", 100**p.DevAccuracy)
		}
		bar.Describe(label)
		_ = bar.Set(p.Epoch) // a bar that cannot be drawn stops nothing
	}
	return each, func() {
		if bar != nil {
			_ = bar.Clear()
		}
	}
}
