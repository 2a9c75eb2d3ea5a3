package data_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"hyfa.dev/hyfa/core/data"
)

func positions(t *testing.T, text string, among ...string) data.Positions {
	path := filepath.Join(t.TempDir(), "held.csv")
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "|", "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return data.Positions{Path: path, Among: among}
}

// spell writes snapshots as "2024-01-02 A=0.5 B=0.5; 2024-01-03 A=1".
func spell(snapshots []data.Snapshot) string {
	var dates []string
	for _, s := range snapshots {
		var words []string
		if !s.Date.IsZero() {
			words = append(words, data.FormatDate(s.Date))
		}
		for i, asset := range s.Assets {
			words = append(words, fmt.Sprintf("%s=%.10g", asset, s.Values[i]))
		}
		dates = append(dates, strings.Join(words, " "))
	}
	return strings.Join(dates, "; ")
}

func TestHoldingsAsPeopleSaveThem(t *testing.T) {
	const plain, dated = "A=0.6 B=0.4", "2024-01-02 A=0.6 B=0.4; 2024-01-03 B=1"
	for name, c := range map[string]struct{ text, want, warning string }{
		"fractions":        {"asset,weight|A,0.6|B,.4", plain, ""},
		"percent signs":    {"asset,weight|A,60%|B,40.0 %", plain, ""},
		"bare percent":     {"asset,weight|A,60|B,40", plain, "read as percent"},
		"percent headed":   {"Ticker,Weight (%)|A,60|B,30", "A=0.6 B=0.3", "the other 10% as cash"},
		"decimal commas":   {"Ticker;Gewicht|A;0,6|B;0,4", plain, ""},
		"a pandas series":  {",0|A,0.6|B,0.4", plain, ""},
		"a pandas frame":   {",asset,weight|0,A,0.6|1,B,0.4", plain, ""},
		"names first":      {"Name,Security,Shares,Weight|Alpha Inc,A,10,0.6|Beta Co,B,20,0.4", plain, `"Weight" is read`},
		"market values":    {`Ticker,Market Value|A,"$6,000.00"|B,"$4,000.00"`, plain, ""},
		"cash and a total": {"Ticker,Name,MV|A,Alpha,600|B,Beta,300|,Cash,100|,Total,1000", "A=0.6 B=0.3", ""},
		"a bare total":     {"asset,weight|A,0.6|B,0.4|,1", plain, ""},
		"subtotals":        {"asset,weight|A,0.6|Tech Total,0.6|B,0.4|Subtotal,0.4|Grand Total,1", plain, ""},
		"a wrong total":    {"asset,weight|A,0.6|B,0.4|Total,1.2", plain, "total of 1.2, but the lines above it add up to 1"},
		"in Chinese":       {"证券代码,证券名称,市值|A,甲,600|B,乙,300|现金,,100|合计,,1000", "A=0.6 B=0.3", ""},
		"shorts":           {"Ticker,MV|A,1300|B,(500)|USD,200", "A=1.3 B=-0.5", ""},
		"shorts, no cash":  {"Ticker,MV|A,1300|B,(300)", "A=1.3 B=-0.3", "set nav"},
		"market neutral":   {"asset,weight|A,1|B,-1", "A=1 B=-1", "the other 100% as cash"},
		"lots":             {"asset,weight|A,0.25|B,0.4|A,0.35", plain, "several lines for A"},
		"no identifier":    {"Ticker,Name,Weight|A,Alpha,0.6|-,T-Bill,0.4", "A=0.6 T-Bill=0.4", ""},
		"no weight":        {"asset,weight|A,0.6|C,|B,0.4", plain, "1 line with no weight (C)"},
		"the ticker NA":    {"asset,weight|A,0.6|NA,0.4", "A=0.6 NA=0.4", ""},
		"the ticker CASH":  {"asset,weight|A,0.6|CASH,0.4", "A=0.6 CASH=0.4", `"CASH" is taken as the asset`},
		"title and source": {"Fund holdings as of 2 January|Ticker,Weight|A,0.6|B,0.4|Source: custodian", plain, ""},
		"codes like dates": {"code,weight|200011,0.6|200012,0.4", "200011=0.6 200012=0.4", ""},
		"those, and cash":  {"code,mv|200011,600|200012,300|Cash,100", "200011=0.6 200012=0.3", ""},
		"a change of all":  {"date,asset,weight|2024-01-02,A,1|2024-01-03,B,1", "2024-01-02 A=1; 2024-01-03 B=1", ""},
		"long":             {"date,asset,weight|2024-01-03,B,1|2024-01-02,A,0.6|2024-01-02,B,0.4", dated, ""},
		"long with totals": {"date,asset,mv|2024-01-02,A,60|2024-01-02,B,40|,Total,100|2024-01-03,B,50|,Total,50", dated, ""},
		"wide":             {"date,A,B,Cash,Total|2024-01-03,,1,0,1|2024-01-02,0.6,0.4,0,1", dated, ""},
		"all in cash":      {"date,A,B|2024-01-02,0.6,0.4|2024-01-03,0,0", "2024-01-02 A=0.6 B=0.4; 2024-01-03", ""},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := data.ReadWeights(t.Context(), data.Weights{Positions: positions(t, c.text, "A", "B", "CASH")})
			if err != nil {
				t.Fatal(err)
			}
			warnings := strings.Join(got.Warnings, "\n")
			if spell(got.Snapshots) != c.want || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
				t.Errorf("got %s with %q, want %s with %q", spell(got.Snapshots), warnings, c.want, c.warning)
			}
		})
	}
}

func TestHoldingsInAWorkbook(t *testing.T) {
	book, spec := excelize.NewFile(), data.Weights{}
	spec.Path = filepath.Join(t.TempDir(), "held.xlsx")
	for i, row := range [][]any{
		{"Fund holdings"}, {}, {"Code", "Name", "Market Value"},
		{"000001", "Alpha", 600.0}, {"600519", "Beta", 300}, {nil, "Cash", 100}, {"Total", nil, 1000},
	} {
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row); err != nil {
			t.Fatal(err)
		}
	}
	if err := book.SaveAs(spec.Path); err != nil {
		t.Fatal(err)
	}
	got, err := data.ReadWeights(t.Context(), spec)
	if err != nil || spell(got.Snapshots) != "000001=0.6 600519=0.3" || got.Value != 1000 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestDoubtfulHoldingsNameTheSetting(t *testing.T) {
	for _, c := range []struct{ text, setting, message string }{
		{"asset,weight|A,60|B,30", "unit", "adds up to 90, which is neither 1 nor 100"},
		{"Acquired,asset,mv|2021-03-04,A,600|2022-05-06,B,400", "date_column", "when each was bought"},
		{"asset,shares|A,60|B,40", "column", "counts shares"},
		{"asset,mv|A,1000|B,-1000", "nav", "0 net and 2000 gross"},
		{"asset,fund,index|A,0.5,0.2|B,0.5,0.8", "column", "fund, index"},
		{"A,0.5|B,0.3|C,0.2", "path", "where the header should be"},
		{"asset,weight|A,0.5|,0.2|B,0.3", "path", "line 3 names no asset"},
	} {
		_, err := data.ReadWeights(t.Context(), data.Weights{Positions: positions(t, c.text)}, "start")
		checkBlame(t, err, "start."+c.setting, c.message)
	}
}

func TestSettingsResolveHoldings(t *testing.T) {
	for _, c := range []struct {
		text, want string
		spec       data.Weights
	}{
		{"asset,weight|A,60|B,30%", "A=0.6 B=0.3", data.Weights{Unit: data.InPercent}},
		{"asset,weight|A,60|B,20", "A=0.75 B=0.25", data.Weights{Unit: data.InValues}},
		{"asset,weight,mv|A,1,1000|B,-1,-1000", "A=2 B=-2", data.Weights{NAV: 500}},
	} {
		c.spec.Positions = positions(t, c.text)
		if got, err := data.ReadWeights(t.Context(), c.spec); err != nil || spell(got.Snapshots) != c.want {
			t.Errorf("%s: got %v, %v; want %s", c.text, got, err, c.want)
		}
	}
	spec := data.Weights{GroupColumn: "desk", Positions: positions(t,
		"date,asset,desk,weight|2024-01-03,A,new,1|2024-01-02,A,old,0.5|2024-01-02,B,old,0.5")}
	got, err := data.ReadWeights(t.Context(), spec)
	if err != nil || !reflect.DeepEqual(got.Groups, map[string]string{"A": "new", "B": "old"}) {
		t.Errorf("got %v, %v; want each asset's latest label", got, err)
	}
}

func TestPositionsAreTakenAsGivenAndOnlyOnce(t *testing.T) {
	got, err := data.ReadPositions(t.Context(), positions(t, "asset,alpha|A,2.5%|B,0|Cash,-3"))
	if err != nil || spell(got.Snapshots) != "A=0.025 B=0 Cash=-3" {
		t.Errorf("got %v, %v", got, err)
	}
	_, err = data.ReadPositions(t.Context(), positions(t, "asset,alpha|A,1|B,2|A,3"), "expected")
	checkBlame(t, err, "expected.path", "held.csv, line 2 and ")
}

func TestMatchKeepsWhatIsUncoveredAndNamesMisspellings(t *testing.T) {
	match := func(text string, assets ...string) ([]data.Matched, []string, error) {
		file, err := data.ReadPositions(t.Context(), positions(t, text))
		if err != nil {
			t.Fatal(err)
		}
		matched, err := file.Match(assets, "the model")
		return matched, file.Warnings, err
	}
	got, warnings, err := match("asset,weight|C,0.5|b,0.2|A,0.3", "A", "B", "C")
	want := data.Matched{
		Assets: []int{0, 2}, Values: []float64{0.3, 0.5},
		Uncovered: data.Snapshot{Assets: []string{"b"}, Values: []float64{0.2}},
	}
	if err != nil || !reflect.DeepEqual(got, []data.Matched{want}) || !strings.Contains(fmt.Sprint(warnings), "in case") {
		t.Errorf("got %v, %q, %v", got, warnings, err)
	}
	for text, message := range map[string]string{
		"asset,weight|1,0.5|600519,0.5":    `"1" where the model has "000001": a spreadsheet`,
		"asset,weight|000001.SZ,0.5|X,0.5": "mark the exchange differently",
		"asset,weight|X,0.5|Y,0.5":         "names none of the assets of the model",
	} {
		if _, _, err := match(text, "000001", "600519"); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%s: got %v, want %q", text, err, message)
		}
	}
}
