package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// downloadProgress returns what to call as an encoder's files arrive and after the
// last. It draws a bar for each if standard error is a terminal.
func (c *call) downloadProgress() (each func(file string, done, total int64), end func()) {
	screen, ok := c.ErrOrStderr().(*os.File)
	draw := ok && term.IsTerminal(int(screen.Fd()))
	var bar *progressbar.ProgressBar
	var current string
	end = func() {
		if bar != nil {
			_ = bar.Clear()
		}
	}
	return func(file string, done, total int64) {
		if !draw || total <= 0 {
			return
		}
		if file != current {
			end()
			current = file
			bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(screen), progressbar.OptionSetDescription(file),
				progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionSetWidth(24),
				progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionClearOnFinish())
		}
		_ = bar.Set64(done) // a bar that cannot be drawn stops nothing
	}, end
}
