// Package bench holds the PyTorch peer that the experiments compare with. The
// experiments are in internal/bench, and `purport bench` runs them.
package bench

import (
	"embed"
	"io/fs"
)

//go:embed torch_peer.py torch_answer.py
var peer embed.FS

// Peer returns the peer's Python files.
func Peer() fs.FS { return peer }
