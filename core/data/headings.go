package data

import (
	"slices"
	"strings"
	"unicode"

	"hyfa.dev/hyfa/core/data/table"
)

// What vendors call their columns, as plainHeading spells it.
var (
	dateHeadings = strings.Fields(
		"date datetime timestamp tradedate tradingday asof asofdate dlycaldt mthcaldt 日期 交易日期")
	// The more lasting identifiers come first.
	assetHeadings = strings.Fields("permno tscode orderbookid secid asset assetid ticker symbol code stockcode " +
		"stkcd instrument stock id isin 股票代码 证券代码 代码")
	labelHeadings = strings.Fields("sector industry gicssector gics 行业 所属行业")
	startHeadings = strings.Fields("start startdate from fromdate begin indate mbrstartdt 纳入日期")
	endHeadings   = strings.Fields("end enddate ending to todate thru outdate mbrenddt 剔除日期")

	adjustedHeadings = strings.Fields("adjclose adjustedclose closeadj adjprice adjustedprice adjusted 复权收盘价")
	closeHeadings    = strings.Fields(
		"close closelast closeprice closingprice last pxlast price prc dlyprc 收盘 收盘价")
	returnHeadings  = strings.Fields("ret return returns dlyret mthret dretwd 收益率")
	logHeadings     = strings.Fields("logret logreturn logreturns")
	percentHeadings = strings.Fields("pctchg pctchange change% 涨跌幅")
	statusHeadings  = strings.Fields("tradestatus status trading 交易状态")
	memberHeadings  = strings.Fields("member ismember inindex inuniverse")
	barHeadings     = strings.Fields("open high low volume vol 开盘 最高 最低 开盘价 最高价 最低价 成交量")

	valueHeadings = slices.Concat(adjustedHeadings, closeHeadings, returnHeadings, logHeadings, percentHeadings)
)

// content says what a grid is to hold.
type content struct {
	fields  [][]string // the headings of the fields that are taken without a setting, best first
	unit    table.Unit
	undated map[string]int // if not nil, the panel's assets: a file without dates may have a row for each
	listing bool           // without such a field, a row of a date and an asset stands for 1
}

var (
	statusContent = content{fields: [][]string{statusHeadings}, unit: table.Flags}
	memberContent = content{fields: [][]string{memberHeadings}, unit: table.Flags, listing: true}
)

func (k Kind) content() content {
	switch k {
	case Prices:
		return content{fields: [][]string{adjustedHeadings, closeHeadings}}
	case Log:
		return content{fields: [][]string{logHeadings, returnHeadings}}
	case Percent:
		return content{fields: [][]string{percentHeadings, returnHeadings}, unit: table.Percents}
	}
	return content{fields: [][]string{returnHeadings}}
}

// SameHeading reports whether two headings differ at most in case, spaces and punctuation.
func SameHeading(a, b string) bool { return plainHeading(a) == plainHeading(b) }

// plainHeading makes "Adj Close" and "adj_close" alike.
func plainHeading(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '%' {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// findHeading returns the index of the name that comes first among the headings, or −1.
func findHeading(names, headings []string) int {
	best, rank := -1, len(headings)
	for i, name := range names {
		if at := slices.Index(headings[:rank], plainHeading(name)); at >= 0 {
			best, rank = i, at
		}
	}
	return best
}

// mayBeTicker is true of DATE, LOW and OPEN, which are also the names of stocks.
func mayBeTicker(name string) bool {
	return len(name) <= 4 && strings.TrimFunc(name, unicode.IsUpper) == ""
}

// namesFields reports whether the names are the fields of an asset, such as Open and Close, rather than assets.
func namesFields(names []string) bool {
	values, bars := 0, 0
	for _, name := range names {
		switch plain := plainHeading(name); {
		case slices.Contains(valueHeadings, plain) || slices.Contains(statusHeadings, plain):
			if values++; !mayBeTicker(name) {
				return true
			}
		case slices.Contains(barHeadings, plain):
			bars++
		}
	}
	known := values + bars
	return (values >= 2 || known >= 3) && 4*known >= len(names)
}
