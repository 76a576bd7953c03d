package records

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Limits on a file that is read whole.
const (
	MaxFileBytes = 256 << 20
	MaxLineBytes = 64 << 10
)

// Open opens a file for reading, with errors that suit a user.
func Open(path string) (*os.File, error) {
	file, err := os.Open(path)
	if pathError := new(fs.PathError); errors.As(err, &pathError) {
		return nil, fmt.Errorf("%s: %w", path, pathError.Err)
	}
	return file, err
}

// Decode returns the text of r as UTF-8, after undoing gzip, UTF-16, UTF-32
// and a byte-order mark.
func Decode(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(r, 64<<10)
	start, _ := buffered.Peek(512) // an error shows again at the first read
	if bytes.HasPrefix(start, []byte{0x1f, 0x8b}) {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, fmt.Errorf("the gzip file is damaged: %w", err)
		}
		buffered = bufio.NewReaderSize(unzipped, 64<<10)
		start, _ = buffered.Peek(512)
	}
	if wide := wideEncoding(start); wide != nil {
		return wide.NewDecoder().Reader(buffered), nil
	}
	switch {
	case bytes.HasPrefix(start, []byte("PK\x03\x04")), bytes.HasPrefix(start, []byte("\xd0\xcf\x11\xe0")):
		return nil, errors.New("this is a spreadsheet or an archive, not text; save it as CSV or tab-separated text")
	case bytes.IndexByte(start, 0) >= 0:
		return nil, errors.New("this is a binary file; save it as UTF-8 text")
	case bytes.HasPrefix(start, []byte("\xef\xbb\xbf")):
		_, _ = buffered.Discard(3) // they have just been peeked
	}
	return buffered, nil
}

// wideEncoding recognises UTF-16 and UTF-32 by their mark, and UTF-16 also by
// the zeros in every other byte.
func wideEncoding(start []byte) encoding.Encoding {
	var zeros [2]int
	for i, b := range start {
		if b == 0 {
			zeros[i%2]++
		}
	}
	has := func(mark string) bool { return bytes.HasPrefix(start, []byte(mark)) }
	switch {
	case has("\xff\xfe\x00\x00"), has("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case has("\xff\xfe"), has("\xfe\xff"), zeros[1] > len(start)/8 && zeros[1] > 8*zeros[0]:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case zeros[0] > len(start)/8 && zeros[0] > 8*zeros[1]:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// ReadText returns all the text of r as UTF-8, with lines that end in "\n".
func ReadText(name string, r io.Reader) (string, error) {
	tooLarge := fmt.Errorf("%s: the file is larger than %d MiB, which is the limit; split it", name, MaxFileBytes>>20)
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return "", fmt.Errorf("%s: this is a folder; name a file in it", name)
		} else if err == nil && info.Size() > MaxFileBytes {
			return "", tooLarge
		}
	}
	decoded, err := Decode(r)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	var all strings.Builder
	if _, err := io.Copy(&all, io.LimitReader(decoded, MaxFileBytes+1)); err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	if all.Len() > MaxFileBytes {
		return "", tooLarge
	}
	// Marks inside a file come of joining files; Ctrl-Z is DOS's end of file.
	content := strings.TrimSuffix(strings.ReplaceAll(all.String(), "\ufeff", ""), "\x1a")
	content = strings.ReplaceAll(strings.ReplaceAll(content, "\r\r\n", "\n"), "\r\n", "\n")
	content = strings.ReplaceAll(content, "\r", "\n")
	if strings.TrimSpace(content) == "" {
		return "", fmt.Errorf("%s: the file is empty", name)
	}
	if utf8.ValidString(content) {
		return content, nil
	}
	return fromWindows(name, content)
}

// fromWindows decodes what Western spreadsheets save by default. Other legacy
// encodings and damaged UTF-8 would decode to nonsense, and are refused.
func fromWindows(name, content string) (string, error) {
	firstBad, run, plausible := -1, 0, true
	for i := 0; i < len(content); {
		r, size := utf8.DecodeRuneInString(content[i:])
		if run++; r < utf8.RuneSelf {
			run = 0
		} else if size == 1 && firstBad < 0 {
			firstBad = i
		}
		plausible = plausible && size == 1 && run < 4
		i += size
	}
	decoded, err := charmap.Windows1252.NewDecoder().String(content)
	if err != nil || !plausible || strings.ContainsRune(decoded, utf8.RuneError) {
		line := 1 + strings.Count(content[:firstBad], "\n")
		return "", fmt.Errorf("%s:%d: the text is not UTF-8; save the file with that encoding", name, line)
	}
	return decoded, nil
}
