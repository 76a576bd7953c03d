package sweep

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
)

// Digest identifies the content of the files, wherever they lie.
func Digest(paths ...string) (string, error) {
	all := sha256.New()
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		one := sha256.New()
		_, err = io.Copy(one, file)
		_ = file.Close()
		if err != nil {
			return "", err
		}
		all.Write(one.Sum(nil))
	}
	return hex.EncodeToString(all.Sum(nil)), nil
}
