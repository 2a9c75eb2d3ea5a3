package data_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
)

func styles(t *testing.T, how data.Standardize, rows string) data.Block {
	return data.Block{Name: "styles", Source: file(t, rows), Standardize: how}
}

func sectors(t *testing.T, rows string) data.Block {
	return data.Block{Name: "sector", Source: file(t, rows), Industries: true, Column: "gics"}
}

func withMarket(b data.Block) data.Block {
	b.Market = true
	return b
}

func mustView(t *testing.T, panel *data.Panel, names ...string) *data.View {
	t.Helper()
	view, err := panel.Columns(names)
	if err != nil {
		t.Fatal(err)
	}
	return view
}

func mustAt(t *testing.T, view *data.View, period int) *risk.Exposures {
	t.Helper()
	exposures, err := view.At(period)
	if err != nil {
		t.Fatal(err)
	}
	return exposures
}

// describe lists each factor with its values.
func describe(e *risk.Exposures) string {
	var factors []string
	for _, candidate := range e.Candidates {
		for _, name := range candidate.Columns {
			factors = append(factors, fmt.Sprint(name, e.Values.Row(len(factors))))
		}
	}
	return strings.Join(factors, " ")
}

func TestExposuresAreThoseKnownAtTheClose(t *testing.T) {
	view := mustView(t, mustLoad(t, study(t, data.Log, threeAssets,
		withMarket(styles(t, data.AsGiven,
			"id,date,x B,2021-01-06,7 C,2020-12-31,3 B,2020-12-31,2 A,2020-12-31,1 Z,2021-01-05,9 A,2021-01-07,8")),
		sectors(t, "date,id,gics 2021-01-04,A,oil 2021-01-04,B,x 2021-01-04,C, 2021-01-06,A,gas 2021-01-07,C,new"))))
	early := "market[1 1 1] x[1 2 3] oil[1 0 0] sector:x[0 1 0]"
	late := "market[1 1 1] x[1 7 3] gas[1 0 0] oil[0 0 0] sector:x[0 1 0]"
	for _, period := range []int{2, 0, 1, 2} {
		if got, want := describe(mustAt(t, view, period)), []string{early, early, late}[period]; got != want {
			t.Errorf("period %d: got %s, want %s", period, got, want)
		}
	}
	first, second := mustAt(t, view, 0), mustAt(t, view, 1)
	last := mustAt(t, view, 2)
	if first != second || describe(first) != early || data.FormatDate(last.Date) != "2021-01-06" {
		t.Error("exposures are rebuilt without need, changed after they were returned, or misdated")
	}
}

func TestNoRowIsKnownYet(t *testing.T) {
	block := styles(t, data.Rank, "date,id,x 2021-01-05,A,1 2021-01-05,B,2 2021-01-06,C,3")
	panel := mustLoad(t, study(t, data.Log, threeAssets, block))
	checkWarns(t, panel, "starts late for 1 asset (C)")
	_, err := mustView(t, panel).At(0)
	checkBlame(t, err, "exposures.styles.path", "its first is dated 2021-01-05")
}

func TestADaysRowIsNotKnownDuringThatDay(t *testing.T) {
	view := mustView(t, mustLoad(t, study(t, data.Log,
		"date,A 2021-01-04T10:00,0 2021-01-04T11:00,0 2021-01-05T10:00,0 2021-01-05T11:00,0",
		styles(t, data.AsGiven, "date,id,x 2021-01-01,A,1 2021-01-04,A,2 2021-01-05T11:00,A,3"))))
	for period, want := range []float64{1, 1, 2, 3} {
		checkClose(t, mustAt(t, view, period).Values.Row(0), want)
	}
}

func TestColumns(t *testing.T) {
	panel := mustLoad(t, study(t, data.Log, threeAssets,
		sectors(t, "id,gics A,oil B,oil C,gas"), withMarket(styles(t, data.ZScore, "id,size,bp A,1,2 B,2,3 C,4,1"))))
	for want, names := range map[string][]string{
		"sector market size bp": nil,
		"":                      {},
		"market size bp":        {"styles", "bp"},
		"sector size bp":        {"bp", "styles.size", "sector"},
	} {
		view := mustView(t, panel, names...)
		if got := strings.Join(view.Names(), " "); got != want || (mustAt(t, view, 0) == nil) != (want == "") {
			t.Errorf("%q gives %q, want %q", names, got, want)
		}
	}
	if _, err := panel.Columns([]string{"sise"}); err == nil || !strings.Contains(err.Error(), `did you mean "size"?`) {
		t.Errorf("got %v", err)
	}
}

func TestStandardize(t *testing.T) {
	const returns = "date,A,B,C,D,E 2021-01-04,0,0,0,0,0.01"
	const rows = "id,name,even,outlier,dummy,constant,gap,tied " +
		"A,a,1,1,0,7,1,5 B,b,2,2,0,7,,5 C,c,3,3,0,7,2,9 D,d,4,4,0,7,NA,1 E,e,5,1000,1,7,3,5"
	scaled := func(values ...float64) []float64 { // by the textbook
		mean, squares := 0.0, 0.0
		for _, v := range values {
			mean, squares = mean+v/5, squares+v*v
		}
		for i, v := range values {
			values[i] = (v - mean) / math.Sqrt((squares-5*mean*mean)/4)
		}
		return values
	}
	ladder, dummy := scaled(1, 2, 3, 4, 5), scaled(0, 0, 0, 0, 1)
	constant, gap := []float64{7, 7, 7, 7, 7}, []float64{-1, 0, 0, 0, 1}
	for how, want := range map[data.Standardize][][]float64{
		data.ZScore: {ladder, scaled(1, 2, 3, 4, 3+3*1.4826), dummy, constant, gap, scaled(5, 5, 9, 1, 5)},
		data.Rank:   {ladder, ladder, dummy, constant, gap, scaled(3, 3, 5, 1, 3)},
	} {
		panel := mustLoad(t, study(t, data.Log, returns, styles(t, how, rows)))
		checkWarns(t, panel, "text (name)", "2 missing exposures (2 in gap)")
		values := mustAt(t, mustView(t, panel), 0).Values
		for row := range want {
			checkClose(t, values.Row(row), want[row]...)
		}
	}
}

func TestWarningsOfIndustries(t *testing.T) {
	checkWarns(t, mustLoad(t, study(t, data.Log, threeAssets, sectors(t, "id,gics A,oil B,"))),
		"no row for 1 asset (C)", "blank label for 1 asset (B)")
	checkWarns(t, mustLoad(t, study(t, data.Log, threeAssets, sectors(t, "id,gics A,oil B,Oil. C,gas"))),
		`"Oil." and "oil" count as two`)
}

func TestRefusedBlocks(t *testing.T) {
	const returns = "date,000001,600000 2021-01-04,0,0"
	const both = " 000001,1 600000,2"
	z := func(rows string) data.Block { return styles(t, data.ZScore, rows) }
	more := func(rows string) data.Block { return data.Block{Name: "more", Source: file(t, rows)} }
	for _, c := range []struct {
		setting, message string
		blocks           []data.Block
	}{
		{"styles.path", `line 2 has "1" where the returns have "000001": a spread`, []data.Block{z("id,x 1,1 600000,2")}},
		{"styles.path", "as numbers", []data.Block{z("id,x 000001,1 6.00000E+05,2")}},
		{"styles.path", "as numbers", []data.Block{z(`id,x 000001,1 "600,000",2`)}},
		{"styles.path", "mark the exchange differently", []data.Block{z("id,x sz.000001,1 sh.600000,2")}},
		{"styles.path", "none of the assets", []data.Block{z("id,x A,1 B,2")}},
		{"styles.path", "000001 on both line 2 and line 4", []data.Block{z("id,x" + both + " 000001,3")}},
		{"styles.path", "for 2021-01-04 on both", []data.Block{z("date,id,x 20210104,000001,1 20210104,000001,2")}},
		{"styles.path", `line 2, column x: "1.o" is not`, []data.Block{z("id,x 000001,1.o 600000,2")}},
		{"styles.path", "belong in an industries block", []data.Block{z("id,x 000001,oil 600000,gas")}},
		{"styles.path", "statistical factor", []data.Block{z("id,stat_1" + both)}},
		{"styles.market", `two factors named "market"`, []data.Block{withMarket(z("id,market" + both))}},
		{"styles", "the same name", []data.Block{z("id,x" + both), z("id,y" + both)}},
		{"more.path", `already has a factor named "x"`, []data.Block{z("id,x" + both), more("id,x" + both)}},
		{"more.market", `"market"`, []data.Block{withMarket(z("id,x" + both)), withMarket(more("id,y" + both))}},
	} {
		_, err := data.Load(t.Context(), study(t, data.Log, returns, c.blocks...))
		checkBlame(t, err, "exposures."+c.setting, c.message)
	}
	_, err := data.Load(t.Context(), study(t, data.Log, returns, sectors(t, "id,gigs"+both)))
	checkBlame(t, err, "industries.sector.column", `did you mean "gigs"?`)
}

// randomRows returns dated rows of exposures and of industries for assets S0 to S19, in order of date.
func randomRows(random *rand.Rand) (exposures, industries []string) {
	for day := 1; day <= 9; day++ {
		for asset := range 20 {
			if key := fmt.Sprintf("2021-01-0%d,S%d", day, asset); day == 1 || random.IntN(3) == 0 {
				exposures = append(exposures, fmt.Sprintf("%s,%v", key, random.NormFloat64()/random.Float64()))
				industries = append(industries, fmt.Sprintf("%s,L%d", key, random.IntN(1+day)))
			}
		}
	}
	return exposures, industries
}

func TestOnlyThePastMattersInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20 {
		exposures, industries := randomRows(random)
		day, how := 1+random.IntN(9), data.Standardize(random.IntN(3))
		at := func(assets []int, edit func([]string) []string) *risk.Exposures {
			returns := "date"
			for _, asset := range assets {
				returns += fmt.Sprint(",S", asset)
			}
			returns += fmt.Sprint(" 2021-01-0", day, strings.Repeat(",-0.01", len(assets)))
			e := mustAt(t, mustView(t, mustLoad(t, study(t, data.Log, returns,
				styles(t, how, "date,id,x "+strings.Join(edit(exposures), " ")),
				sectors(t, "date,id,gics "+strings.Join(edit(industries), " "))))), 0)
			byAsset := e.Values.Clone()
			for row := range byAsset.Rows {
				for column, asset := range assets {
					byAsset.Set(row, asset, e.Values.At(row, column))
				}
			}
			return &risk.Exposures{Date: e.Date, Candidates: e.Candidates, Values: byAsset}
		}
		whole := at(random.Perm(20), slices.Clone)
		pastShuffled := at(random.Perm(20), func(rows []string) []string {
			tomorrow := fmt.Sprintf("2021-01-%02d", day+1)
			rows = slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return row >= tomorrow })
			random.Shuffle(len(rows), reflect.Swapper(rows))
			return rows
		})
		if !reflect.DeepEqual(whole, pastShuffled) {
			t.Fatalf("on day %d:\n%s\n%s", day, describe(whole), describe(pastShuffled))
		}
	}
}

func TestLabelsAreFoundByTheirHeading(t *testing.T) {
	block := func(header string) data.Block {
		return data.Block{Name: "sector", Industries: true, Source: file(t, header+" A,a,oil B,b,oil C,c,gas")}
	}
	view := mustView(t, mustLoad(t, study(t, data.Log, threeAssets, block("id,name,Sector"))))
	if got := describe(mustAt(t, view, 0)); got != "gas[0 0 1] oil[1 1 0]" {
		t.Error("got", got)
	}
	_, err := data.Load(t.Context(), study(t, data.Log, threeAssets, block("id,industry,sector")))
	checkBlame(t, err, "industries.sector.column", "industry, sector")
}

func TestARestatementLeavesEarlierDatesAlone(t *testing.T) {
	view := mustView(t, mustLoad(t, study(t, data.Log, "date,A,B 2021-05-31,0.01,-0.01 2021-09-30,-0.01,0.02",
		styles(t, data.AsGiven, "date,id,x 2021-09-15,A,-4 2021-04-20,A,3 2021-04-20,B,1"))))
	if september, may := describe(mustAt(t, view, 1)), describe(mustAt(t, view, 0)); may+september != "x[3 1]x[-4 1]" {
		t.Errorf("May sees %s, and September %s", may, september)
	}
}
