package servetest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

// A Process is a running "purport serve", with a client of it.
type Process struct {
	*Client
	cmd     *exec.Cmd
	logRead chan struct{}
}

// Start runs the binary on a free loopback port, and returns once it listens.
func Start(binary string, flags ...string) (*Process, error) {
	cmd := exec.Command(binary, append([]string{"serve", "--json", "--addr=127.0.0.1:0"}, flags...)...)
	cmd.Env = append(os.Environ(), "PURPORT_TOKEN=")
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	var last string
	for lines := bufio.NewScanner(log); lines.Scan(); last = lines.Text() {
		var entry struct{ URL string }
		if json.Unmarshal(lines.Bytes(), &entry) == nil && entry.URL != "" {
			p := &Process{NewClient(entry.URL), cmd, make(chan struct{})}
			go func() {
				defer close(p.logRead)
				_, _ = io.Copy(io.Discard, log)
			}()
			return p, nil
		}
	}
	return nil, fmt.Errorf("the server ended (%w): %s", cmd.Wait(), last)
}

// Signal sends the server a signal.
func (p *Process) Signal(signal os.Signal) error { return p.cmd.Process.Signal(signal) }

// End sends a signal, waits for the server to end, and reports any status but 0.
func (p *Process) End(signal os.Signal) error {
	if err := p.Signal(signal); err != nil {
		return err
	}
	<-p.logRead
	p.HTTP.CloseIdleConnections()
	return p.cmd.Wait()
}

// ResidentMiB returns the server's resident memory, now and at its peak. It needs Linux.
func (p *Process) ResidentMiB() (now, peak float64, err error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	for line := range strings.Lines(string(status)) {
		_, _ = fmt.Sscanf(line, "VmRSS: %f", &now)
		_, _ = fmt.Sscanf(line, "VmHWM: %f", &peak)
	}
	return now / 1024, peak / 1024, err
}
