package data

import (
	"context"
	"sync"

	"hyfa.dev/hyfa/core/data/table"
)

// openTables keeps the table of a file that will be read again, as when several blocks name a vendor's one file.
// Unpacking it and finding its dates and assets take longer than reading a field.
type openTables struct {
	mutex  sync.Mutex
	reads  map[string]int // still to come, by path
	tables map[string]*table.Table
}

type openTablesKey struct{}

// expectReads returns a context under which a file is opened once, however often paths has it.
func expectReads(ctx context.Context, paths []string) context.Context {
	open := &openTables{reads: map[string]int{}, tables: map[string]*table.Table{}}
	for _, path := range paths {
		open.reads[path]++
	}
	return context.WithValue(ctx, openTablesKey{}, open)
}

// open returns one of the source's files as a table of the caller's own. Its header should hold the heading, if any.
func (s Source) open(ctx context.Context, path, heading string) (file *table.Table, err error) {
	options := table.Options{
		Encoding: s.Encoding, DateFormat: s.DateFormat, Decimal: s.Decimal, Sheet: s.Sheet, Table: s.Table,
		RowLabels: s.RowLabels, ColumnLabels: s.ColumnLabels, Heading: heading,
	}
	open, ok := ctx.Value(openTablesKey{}).(*openTables)
	if !ok {
		return table.Open(path, options)
	}
	if file = open.take(path); file == nil || !file.Follows(options) {
		if file, err = table.Open(path, options); err != nil {
			return nil, err
		}
	}
	open.keep(path, file)
	return file, nil
}

func (o *openTables) take(path string) *table.Table {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	defer delete(o.tables, path)
	o.reads[path]--
	return o.tables[path]
}

func (o *openTables) keep(path string, file *table.Table) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.reads[path] > 0 {
		o.tables[path] = file.Share()
	}
}
