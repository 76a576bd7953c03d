package fetch

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// instructionsDigest is that of the converted files, since the archive
	// itself has no stable checksum.
	instructionsDigest = "a20cb4532fa767769cec39a3c4404663f466772ec58cfd7d69ac68b2649f8987"
	// Limits on the unpacked archive, and on what is kept of it.
	maxUnpackedSize = 4 << 30
	maxExamplesSize = 128 << 20
)

// publishedExample is the three files of one example.
type publishedExample struct {
	file, id string
	number   int
	parts    map[string][]byte
}

// instructions converts the archive of Givoli and Reichart to APP/train.jsonl
// and APP/test.jsonl.
func instructions(download []byte) (map[string][]byte, error) {
	found, err := unpackExamples(download)
	if err != nil {
		return nil, fmt.Errorf("the archive is damaged (%w); try again, or name a mirror", err)
	}
	files := map[string][]byte{}
	for _, e := range found {
		line, err := e.convert()
		if err != nil {
			return nil, fmt.Errorf("example %s: %w", e.id, err)
		}
		files[e.file] = append(files[e.file], line...)
	}
	digest := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_, _ = fmt.Fprintf(digest, "%s\n%s", name, files[name])
	}
	if sum := fmt.Sprintf("%x", digest.Sum(nil)); sum != instructionsDigest {
		return nil, fmt.Errorf("its %d examples are not the published ones (SHA-256 %.12s); try again, or name a mirror", len(found), sum)
	}
	return files, nil
}

// unpackExamples returns the examples in the order of their numbers.
func unpackExamples(download []byte) ([]*publishedExample, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(download))
	if err != nil {
		return nil, err
	}
	// The first word of a domain's folder is the application's name.
	wanted := regexp.MustCompile(`^[^/]+/dataset/data/(train|test)/([a-z]+)\w*/((?:train|test)-(\d+))/(Utterance\.txt|InitialState\.xml|DesiredState\.xml)$`)
	byID, kept := map[string]*publishedExample{}, int64(0)
	for archive := tar.NewReader(io.LimitReader(unzipped, maxUnpackedSize)); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		match := wanted.FindStringSubmatch(header.Name)
		if match == nil {
			continue
		}
		if kept += min(header.Size, maxExamplesSize) + 1024; kept > maxExamplesSize {
			return nil, errors.New("it unpacks to too much")
		}
		content, err := io.ReadAll(archive)
		if err != nil {
			return nil, err
		}
		id := match[3]
		if byID[id] == nil {
			number, _ := strconv.Atoi(match[4])
			byID[id] = &publishedExample{match[2] + "/" + match[1] + ".jsonl", id, number, map[string][]byte{}}
		}
		byID[id].parts[match[5]] = bytes.TrimPrefix(content, []byte("\uFEFF"))
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b *publishedExample) int { return cmp.Compare(a.number, b.number) }), nil
}

func (e *publishedExample) convert() ([]byte, error) {
	ids := map[string]int{} // shared, so that an entity has one id in both states
	initial, err := convertState(e.parts["InitialState.xml"], ids)
	if err != nil {
		return nil, fmt.Errorf("InitialState.xml: %w", err)
	}
	desired, err := convertState(e.parts["DesiredState.xml"], ids)
	if err != nil {
		return nil, fmt.Errorf("DesiredState.xml: %w", err)
	}
	instruction := strings.ReplaceAll(strings.TrimSpace(string(e.parts["Utterance.txt"])), "\r\n", "\n")
	return fmt.Appendf(nil, `{"id":%s,"instruction":%s,"initial":%s,"desired":%s}`+"\n", quote(e.id), quote(instruction), initial, desired), nil
}
