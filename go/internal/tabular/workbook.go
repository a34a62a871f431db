package tabular

import (
	"archive/zip"
	"cmp"
	"errors"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/fault"
)

// workbook is an xlsx file. The libraries for it keep a whole sheet or its strings in memory, so the few parts that
// hold values are read here, with libraries for zip and XML.
type workbook struct {
	archive *zip.Reader
	pass    *pass

	startsIn1904 bool
	// formats has the number format of each style.
	formats []numberFormat
	strings *sharedStrings
}

type workbookPart struct {
	Properties struct {
		Date1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Sheets []struct {
		Name  string `xml:"name,attr"`
		State string `xml:"state,attr"`
		ID    string `xml:"id,attr"`
	} `xml:"sheets>sheet"`
}

type relationships struct {
	List []struct {
		ID     string `xml:"Id,attr"`
		Type   string `xml:"Type,attr"`
		Target string `xml:"Target,attr"`
	} `xml:"Relationship"`
}

// find returns the part of a kind, and with that ID if one is given. Folder is where the relationships start.
func (r relationships) find(folder, kind, id string) string {
	for _, related := range r.List {
		if path.Base(related.Type) == kind && (id == "" || id == related.ID) {
			if name, isAbsolute := strings.CutPrefix(related.Target, "/"); isAbsolute {
				return name
			}
			return path.Join(folder, related.Target)
		}
	}
	return ""
}

var errNoWorkbook = fault.New(fault.InvalidInput,
	"the file is a zip archive, but no .xlsx workbook. Unpack it, or save it as .xlsx or as CSV UTF-8.")

func openWorkbook(f *File, p *pass) (reader, error) {
	archive, err := zip.NewReader(f.file, f.Size)
	if err != nil {
		return nil, unreadable(err)
	}
	if err := checkUnpackedSize(archive, f.Size); err != nil {
		return nil, err
	}
	w := &workbook{archive: archive, pass: p, strings: &f.strings}
	p.isRagged, p.keepsEmpty = true, true
	s, err := w.open()
	if err != nil {
		return nil, unreadable(err)
	}
	return s, nil
}

// checkUnpackedSize can trust the directory, because archive/zip gives no more of a part than that states.
func checkUnpackedSize(archive *zip.Reader, packed int64) error {
	const small, mostPacking = 100 << 20, 200
	var size float64
	for _, part := range archive.File {
		size += float64(part.UncompressedSize64)
	}
	if size > mostUnpackedBytes || size > small && size > mostPacking*float64(packed) {
		return fault.New(fault.InvalidInput,
			"the workbook unpacks to %.0f MB. The most is %d GB, and %d times its own size. Save it as CSV UTF-8.",
			size/(1<<20), mostUnpackedBytes>>30, mostPacking)
	}
	return nil
}

func (w *workbook) open() (*sheet, error) {
	var top, related relationships
	var book workbookPart
	var styles stylesPart
	if err := w.decode("_rels/.rels", &top); err != nil {
		return nil, err
	}
	main := top.find("", "officeDocument", "")
	folder, name := path.Split(main)
	if path.Ext(name) != ".xml" {
		return nil, errNoWorkbook
	}
	if err := cmp.Or(w.decode(main, &book), w.decode(folder+"_rels/"+name+".rels", &related)); err != nil {
		return nil, err
	}
	if part := related.find(folder, "styles", ""); part != "" {
		if err := w.decode(part, &styles); err != nil {
			return nil, err
		}
	}
	w.startsIn1904, w.formats = book.Properties.Date1904, styles.formats()
	if err := w.strings.read(w.entry(related.find(folder, "sharedStrings", "")), w.pass); err != nil {
		return nil, err
	}
	return w.openOnlySheet(book, func(id string) string { return related.find(folder, "worksheet", id) })
}

func (w *workbook) openOnlySheet(book workbookPart, partOf func(id string) string) (*sheet, error) {
	var names, parts, hidden []string
	for _, listed := range book.Sheets {
		part := partOf(listed.ID)
		switch hasData, err := w.hasData(part); {
		case err != nil:
			return nil, err
		case hasData && (listed.State == "hidden" || listed.State == "veryHidden"):
			hidden = append(hidden, strconv.Quote(listed.Name))
		case hasData:
			names, parts = append(names, strconv.Quote(listed.Name)), append(parts, part)
		}
	}
	switch {
	case len(book.Sheets) == 0:
		return nil, errNoWorkbook
	case len(parts) == 0:
		return nil, errNoRows
	case len(parts) > 1:
		return nil, fault.New(fault.InvalidInput,
			"several sheets have data: %s. Save the one to load as a file of its own.", list(names))
	case len(hidden) > 0:
		w.pass.notice("hiddenSheets", "hidden sheets are not read: %s.", list(hidden))
	}
	return w.openSheet(parts[0])
}

func (w *workbook) hasData(part string) (bool, error) {
	if part == "" { // a chart
		return false, nil
	}
	s, err := w.openSheet(part)
	for err == nil {
		var r record
		if r, err = s.next(); err == nil && r.filled() > 0 {
			return true, nil
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return false, err
}

func (w *workbook) entry(name string) *zip.File {
	i := slices.IndexFunc(w.archive.File, func(f *zip.File) bool { return strings.EqualFold(f.Name, name) })
	if i < 0 {
		return nil
	}
	return w.archive.File[i]
}

func (w *workbook) openPart(name string) (*part, error) {
	entry := w.entry(name)
	if entry == nil {
		return nil, errNoWorkbook
	}
	source, err := entry.Open()
	return newPart(watched{source, w.pass}), err
}

func (w *workbook) decode(name string, into any) error {
	p, err := w.openPart(name)
	if err != nil {
		return err
	}
	return p.Decode(into)
}

var errDamaged = fault.New(fault.InvalidInput, "the workbook is damaged. Open it in a spreadsheet, and save it again.")
