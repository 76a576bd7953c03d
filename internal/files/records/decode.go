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

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// Limits on a file that is read whole.
const (
	MaxFileBytes = 256 << 20
	MaxLineBytes = 64 << 10
)

// ReadFile hands the file at path to parse, with errors that suit a user.
func ReadFile[T any](path string, parse func(name string, r io.Reader) (T, error)) (result T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return result, fmt.Errorf("%s: %w", path, errors.Unwrap(err)) // without the word "open"
	}
	defer func() { _ = file.Close() }()
	return parse(path, file)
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
	var zeros [2]int // at even and at odd places
	for i, b := range start {
		if b == 0 {
			zeros[i%2]++
		}
	}
	has := func(mark string) bool { return bytes.HasPrefix(start, []byte(mark)) }
	// The library follows the marks of UTF-8 and UTF-16. The cases are what it lacks.
	decoder := unicode.BOMOverride(transform.Nop)
	switch {
	case has(zipMark):
		return nil, whichZip(start)
	case has("\xd0\xcf\x11\xe0"):
		return nil, errors.New("this is an old .xls spreadsheet, or one with a password; save it as CSV, or as .xlsx with no password")
	case has("\xff\xfe\x00\x00"), has("\x00\x00\xfe\xff"):
		decoder = utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewDecoder()
	case zeros[1] > len(start)/8 && zeros[1] > 8*zeros[0]:
		decoder = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder()
	case zeros[0] > len(start)/8 && zeros[0] > 8*zeros[1]:
		decoder = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder()
	case zeros != [2]int{} && !has("\xff\xfe") && !has("\xfe\xff"):
		return nil, errors.New("this is a binary file; save it as UTF-8 text")
	}
	return transform.NewReader(buffered, decoder), nil
}

const zipMark = "PK\x03\x04"

var (
	errArchive     = errors.New("this is a ZIP archive; unpack it, and name a file that it holds")
	errSpreadsheet = errors.New("this is a spreadsheet or a document, not text; save it as CSV or tab-separated text")
)

// whichZip tells an office's file from an archive, by the name of its first part.
func whichZip(start []byte) error {
	const nameOffset = 30
	name := start[min(nameOffset, len(start)):]
	for _, part := range []string{"[Content_Types].xml", "_rels/", "docProps/", "xl/", "mimetype"} {
		if bytes.HasPrefix(name, []byte(part)) {
			return errSpreadsheet
		}
	}
	return errArchive
}

func tooLarge(name string) error {
	return fmt.Errorf("%s: the file is larger than %d MiB, which is the limit; split it", name, MaxFileBytes>>20)
}

// checkFile refuses a folder, or a file that is too large, before it is read.
func checkFile(name string, r io.Reader) error {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return fmt.Errorf("%s: this is a folder; name a file in it", name)
		} else if err == nil && info.Size() > MaxFileBytes {
			return tooLarge(name)
		}
	}
	return nil
}

// ReadText returns all the text of r as UTF-8, with lines that end in "\n".
func ReadText(name string, r io.Reader) (string, error) {
	if err := checkFile(name, r); err != nil {
		return "", err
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
		return "", tooLarge(name)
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
