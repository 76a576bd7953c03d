package sweep

import (
	"crypto/sha256"
	"encoding/hex"
	"io"

	"github.com/purport/purport/internal/files/records"
)

// Digest identifies the content of the files, wherever they lie.
func Digest(paths ...string) (string, error) {
	all := sha256.New()
	for _, path := range paths {
		one := sha256.New()
		if _, err := records.ReadFile(path, func(_ string, r io.Reader) (int64, error) { return io.Copy(one, r) }); err != nil {
			return "", err
		}
		all.Write(one.Sum(nil))
	}
	return hex.EncodeToString(all.Sum(nil)), nil
}
