package records

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// Limits on a workbook, where a small file can stand for a vast table. The text of
// its cells is limited to MaxFileBytes too.
const (
	MaxUnpackedBytes = 128 << 20
	maxParts         = 4096
)

// ReadSheet gives add the rows of a workbook's first visible sheet, and returns its name if
// there are others. Package xlsx sets it, so that only who wants its library links it.
var ReadSheet = func([]byte, func(Row)) (string, error) {
	return "", errors.New("this program reads no workbooks; save the sheet as CSV, or import purport's package data/xlsx")
}

// gridLine is the separator of a table that came from a workbook.
const gridLine = -1

// readWorkbook returns the first visible sheet of an .xlsx file. A row's line is its number.
func readWorkbook(name string, r io.Reader) (*table, error) {
	packed, err := io.ReadAll(io.LimitReader(r, MaxFileBytes+1))
	t := &table{name: name, separator: gridLine}
	if len(packed) > MaxFileBytes {
		return nil, tooLarge(name)
	}
	if err == nil {
		err = checkWorkbook(packed)
	}
	if err == nil {
		t.sheet, err = ReadSheet(packed, t.add)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return t, nil
}

// Damaged is the error for a workbook that cannot be read.
func Damaged(cause any) error {
	return fmt.Errorf("the spreadsheet or archive is damaged (%.200v); save or copy it again", cause)
}

// checkWorkbook refuses other archives, those that unpack to too much, and broken
// sheets, of which the library would give the first rows without a word.
func checkWorkbook(packed []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return Damaged(err)
	}
	if !slices.ContainsFunc(archive.File, func(f *zip.File) bool { return strings.EqualFold(f.Name, "xl/workbook.xml") }) {
		return whichZip(packed)
	}
	var size uint64 // package zip holds each part to the size that it states
	for _, part := range archive.File {
		size += min(part.UncompressedSize64, MaxUnpackedBytes+1)
	}
	if size > MaxUnpackedBytes || len(archive.File) > maxParts {
		return fmt.Errorf("the workbook unpacks to more than %d MiB or %d parts, which is the limit; save the sheet as CSV", MaxUnpackedBytes>>20, maxParts)
	}
	for _, part := range archive.File {
		if path.Dir(part.Name) == "xl/worksheets" && path.Ext(part.Name) == ".xml" || part.Name == "xl/sharedStrings.xml" {
			if err := checkXML(part); err != nil {
				return Damaged(err)
			}
		}
	}
	return nil
}

func checkXML(part *zip.File) error {
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	for decoder := xml.NewDecoder(content); err == nil; {
		_, err = decoder.Token()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
