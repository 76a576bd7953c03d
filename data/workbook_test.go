package data_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	_ "github.com/purport/purport/data/xlsx"

	"github.com/purport/purport/data"
)

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func workbook(t testing.TB, rows ...[]any) string {
	t.Helper()
	book := excelize.NewFile()
	for i, row := range rows {
		succeed(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	buffer, err := book.WriteToBuffer()
	succeed(t, err)
	return buffer.String()
}

const sheetPart = "xl/worksheets/sheet1.xml"

// withPart returns an archive in which one part is new. The archive may be "".
func withPart(t testing.TB, archive, name, content string) string {
	t.Helper()
	var buffer bytes.Buffer
	w := zip.NewWriter(&buffer)
	if r, err := zip.NewReader(strings.NewReader(archive), int64(len(archive))); err == nil {
		for _, part := range r.File {
			if part.Name != name {
				succeed(t, w.Copy(part))
			}
		}
	}
	part, err := w.Create(name)
	succeed(t, err)
	_, err = io.WriteString(part, content)
	succeed(t, err)
	succeed(t, w.Close())
	return buffer.String()
}

func sheetOf(rows string) string { return "<worksheet><sheetData>" + rows + "</sheetData></worksheet>" }

func TestWorkbooks(t *testing.T) {
	now := time.Date(2027, 1, 4, 9, 30, 0, 0, time.UTC)
	examples, err := parse(workbook(t, []any{"Our examples"}, nil, []any{nil, "Form", "Text", "now"},
		[]any{nil, `go(a, "b; c")`, `go, "now"`, now}, nil, []any{nil, "find(x)", " café "}))
	expectClean(t, "workbook", examples, err)
	if len(examples) != 2 || examples[1].Line != 6 || examples[0].Turn == nil || !examples[0].Turn.Now.Equal(now) {
		t.Errorf("got %+v", examples)
	}
	table := workbook(t, []any{"dozen", 12})
	if l, err := data.ParseLexicon("x", strings.NewReader(table)); err != nil || !slices.Equal(l.Names(), []data.Name{{"dozen", "12", "name"}}) {
		t.Errorf("got %v (%v)", l.Names(), err)
	}
	if pairs, err := data.ParsePairs("x", strings.NewReader(table)); err != nil || pairs[0].Known != "12" {
		t.Errorf("got %v (%v)", pairs, err)
	}
}

func TestBadWorkbooks(t *testing.T) {
	good := workbook(t, []any{"a", "b"})
	expectErrors(t, map[string]string{
		workbook(t):                                               `x: the first sheet, "Sheet1", is empty`,
		workbook(t, []any{"a", "b"}, []any{"c"}):                  "x:2: the form is blank",
		good[:len(good)/2]:                                        "is damaged",
		withPart(t, good, sheetPart, "<a><row></a>"):              "is damaged",
		withPart(t, good, "filler", strings.Repeat(" ", 129<<20)): "unpacks to more than 128 MiB",
		withPart(t, good, sheetPart, sheetOf(strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 1100))): "cells or 256 MiB of text",
	})
}

func TestAnArchiveIsToBeUnpacked(t *testing.T) {
	archive := withPart(t, "", "glove.txt", glove)
	_, err := parse(archive)
	expectError(t, err, "x: this is a ZIP archive; unpack it")
	_, err = data.ParseVectors("x", strings.NewReader(archive), data.VectorOptions{})
	expectError(t, err, "x: this is a ZIP archive; unpack it")
	_, err = parse(withPart(t, "", "mimetype", "application/vnd.oasis.opendocument.spreadsheet"))
	expectError(t, err, "save it as CSV")
}

func FuzzWorkbook(f *testing.F) {
	good := workbook(f, []any{"a", "b"})
	f.Add(sheetOf(`<row r="2"><c r="A2" t="s"><v>0</v></c><c r="B2" s="0"><v>1.5</v></c></row>`))
	f.Add(sheetOf(`<row><c t="s"><v>-1</v></c><c t="inlineStr"><is><t>a</t></is></c></row>`))
	f.Fuzz(func(t *testing.T, sheet string) {
		examples, err := parse(withPart(t, good, sheetPart, sheet))
		expectSound(t, "x:", examples, err)
	})
}
