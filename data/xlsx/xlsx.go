// Package xlsx lets package data read Excel workbooks. Import it for that effect alone, as
// one does an image format; it adds two megabytes to a program.
//
//	import _ "github.com/purport/purport/data/xlsx"
package xlsx

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/purport/purport/internal/files/records"
)

func init() { records.ReadSheet = readSheet }

// maxCells counts the blank ones before a row's last too.
const maxCells = 16 << 20

func readSheet(packed []byte, add func(records.Row)) (name string, err error) {
	defer func() {
		if cause := recover(); cause != nil { // the library trusts some of a file's indexes
			err = records.Damaged(cause)
		}
	}()
	// With equal limits, nothing is unpacked to the disk.
	book, err := excelize.OpenReader(bytes.NewReader(packed), excelize.Options{UnzipSizeLimit: records.MaxUnpackedBytes, UnzipXMLSizeLimit: records.MaxUnpackedBytes})
	if err != nil {
		return "", records.Damaged(err)
	}
	defer func() { _ = book.Close() }()
	sheets := book.GetSheetList()
	first := slices.IndexFunc(sheets, func(sheet string) bool { visible, _ := book.GetSheetVisible(sheet); return visible })
	if first < 0 {
		return "", records.Damaged("it shows no sheet")
	}
	if len(sheets) > 1 {
		name = sheets[first]
	}
	// The sheet is walked twice: as it is shown, and as it is stored.
	shown, shownErr := book.Rows(sheets[first])
	stored, storedErr := book.Rows(sheets[first])
	properties, propertiesErr := book.GetWorkbookProps()
	if err := errors.Join(shownErr, storedErr, propertiesErr); err != nil {
		return "", records.Damaged(err)
	}
	from1904 := properties.Date1904 != nil && *properties.Date1904
	count, size, filled := 0, 0, false
	for line := 1; shown.Next() && stored.Next(); line++ {
		cells, shownErr := shown.Columns()
		values, storedErr := stored.Columns(excelize.Options{RawCellValue: true})
		if err := errors.Join(shownErr, storedErr); err != nil {
			return "", records.Damaged(err)
		}
		for i := range min(len(cells), len(values)) {
			cells[i] = cellText(cells[i], values[i], from1904)
			size += len(cells[i])
		}
		if count += len(cells) + 1; count > maxCells || size > records.MaxFileBytes {
			return "", fmt.Errorf("by row %d the sheet has more than %d cells or %d MiB of text, which is the limit; split it", line, maxCells, records.MaxFileBytes>>20)
		}
		filled = filled || strings.TrimSpace(strings.Join(cells, "")) != ""
		add(records.Row{Line: line, Cells: cells})
	}
	if err := shown.Error(); err != nil {
		return "", records.Damaged(err)
	}
	if !filled {
		return "", fmt.Errorf("the first sheet, %.40q, is empty; move the sheet with the data to the front", sheets[first])
	}
	return name, nil
}

// cellText returns a cell as it is shown, but a date with a time in the one spelling
// that is the same everywhere.
func cellText(shown, stored string, from1904 bool) string {
	const daysInYear = 366 // a smaller number is a time of day or a duration
	if strings.Contains(shown, ":") {
		if days, err := strconv.ParseFloat(stored, 64); err == nil && days > daysInYear {
			if moment, err := excelize.ExcelDateToTime(days, from1904); err == nil {
				return moment.Round(time.Second).Format("2006-01-02T15:04:05")
			}
		}
	}
	return shown
}
