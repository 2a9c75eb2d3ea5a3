package table

import (
	"encoding/xml"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/near"
)

// workbook is an xlsx file: a zip archive of XML parts, which name one another through lists of links.
type workbook struct {
	archive *zip.Reader
	links   []link // of the main part

	Properties struct {
		From1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Sheets []struct {
		Name  string `xml:"name,attr"`
		State string `xml:"state,attr"`
		Link  string `xml:"id,attr"`
	} `xml:"sheets>sheet"`
}

type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:",attr"`
	Target string `xml:",attr"`
}

var errNoSheet = errors.New("it has no sheet; if it is a zip archive of data, unpack it")

// readWorkbook spells a sheet as records, so that its titles, header and footers are found as those of text are.
func (t *Table) readWorkbook(content string) error {
	archive, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	if err != nil {
		return t.damaged(err)
	}
	unpacked := 0.0
	for _, part := range archive.File {
		unpacked += float64(part.UncompressedSize64)
	}
	if unpacked > float64(maxUnpacked(len(content))) {
		return unpackedError(t.Path, len(content))
	}
	book := &workbook{archive: archive}
	if err := book.open(); err != nil {
		return t.damaged(err)
	}
	others, err := t.chooseSheet(book)
	if err != nil {
		return err
	}
	sheet, err := book.sheet(t.Sheet)
	if err != nil {
		return t.damaged(err)
	}
	records, err := t.sheetRecords(sheet)
	if err != nil {
		return err
	}
	if err = t.layOut(records); err != nil && len(others) > 0 {
		return risk.OptionErrorf("sheet", "%w; that is its sheet %q, so set sheet if the data is on another: %s",
			err, t.Sheet, near.List(others))
	}
	return err
}

// chooseSheet sets t.Sheet. If no option names it, it returns the visible sheets that it passed over.
func (t *Table) chooseSheet(book *workbook) (others []string, _ error) {
	var all, visible []string
	for _, sheet := range book.Sheets {
		if all = append(all, sheet.Name); sheet.State == "" || sheet.State == "visible" {
			visible = append(visible, sheet.Name)
		}
	}
	if t.Sheet = t.options.Sheet; t.Sheet != "" {
		if !slices.Contains(all, t.Sheet) {
			return nil, risk.OptionErrorf("sheet", "%s has no sheet %q; %s", t.Path, t.Sheet, near.Hint(t.Sheet, all))
		}
		return nil, nil
	}
	if len(visible) == 0 {
		return nil, t.damaged(errNoSheet)
	}
	if t.Sheet = visible[0]; len(visible) > 1 {
		t.warnf("%s has several sheets (%s), and the first is read; set sheet for another", t.Path, near.List(visible))
	}
	return visible[1:], nil
}

// open reads the main part.
func (b *workbook) open() error {
	links, err := b.linksOf("/")
	if err != nil {
		return errNoSheet
	}
	main := targetOf(links, "officeDocument")
	if b.links, err = b.linksOf(main); err != nil {
		return errNoSheet
	}
	return b.decode(main, b)
}

// sheet reads the named sheet, with the strings and formats that its cells refer to.
func (b *workbook) sheet(name string) (*sheet, error) {
	var part string
	for _, s := range b.Sheets {
		if i := slices.IndexFunc(b.links, func(l link) bool { return l.ID == s.Link }); i >= 0 && s.Name == name {
			part = b.links[i].Target
		}
	}
	cells, err := b.read(part)
	s := &sheet{markup: markup(cells)}
	if part := targetOf(b.links, "sharedStrings"); part != "" && err == nil {
		var shared string
		shared, err = b.read(part)
		s.shared = sharedStrings(markup(shared))
	}
	if part := targetOf(b.links, "styles"); part != "" && err == nil {
		var styles styleSheet
		err = b.decode(part, &styles)
		s.formats = styles.formats(b.Properties.From1904)
	}
	return s, err
}

// linksOf returns a part's links, with their targets as paths from the archive's root.
func (b *workbook) linksOf(part string) ([]link, error) {
	var list struct {
		Links []link `xml:"Relationship"`
	}
	folder, name := path.Split(part)
	err := b.decode(folder+"_rels/"+name+".rels", &list)
	for i, l := range list.Links {
		if !path.IsAbs(l.Target) {
			list.Links[i].Target = path.Join(folder, l.Target)
		}
	}
	return list.Links, err
}

// targetOf returns the part of a kind, or nothing if there is none.
func targetOf(links []link, kind string) string {
	if i := slices.IndexFunc(links, func(l link) bool { return path.Base(l.Type) == kind }); i >= 0 {
		return links[i].Target
	}
	return ""
}

func (b *workbook) decode(part string, into any) error {
	text, err := b.read(part)
	if err != nil {
		return err
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil } // it is UTF-8 by now
	return decoder.Decode(into)
}

// read unpacks a part, whose name may be in any case.
func (b *workbook) read(part string) (string, error) {
	i := slices.IndexFunc(b.archive.File, func(f *zip.File) bool {
		return strings.EqualFold(path.Join("/", strings.ReplaceAll(f.Name, `\`, "/")), part)
	})
	if i < 0 {
		return "", errors.New("it lacks the part " + part)
	}
	packed, err := b.archive.File[i].Open()
	if err != nil {
		return "", err
	}
	defer packed.Close()
	var text strings.Builder
	text.Grow(int(b.archive.File[i].UncompressedSize64)) // which is within the limit, and which reading enforces
	if _, err := io.Copy(&text, packed); err != nil {
		return "", err
	}
	return decodeText(part, text.String(), "")
}
