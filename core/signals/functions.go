package signals

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"hyfa.dev/hyfa/internal/near"
)

// function is a function or an operator.
type function struct {
	parameters string // one that ends in ? may be left out, and ... allows any more
	compile    func(call) *node
}

func (f function) usage(name string) string { return name + "(" + f.parameters + ")" }

var functions map[string]function

func init() { // compiling a function refers to the table
	one, two, many := "x", "x, y", "x, y, ..."
	over, pair, regression := "x, window", "x, y, window", "y, regressors, window"
	span := function{
		parameters: "length, least?", compile: misplaced("a length of time", "the last argument of a function"),
	}
	functions = map[string]function{
		"+": {two, pointwise(add)}, "-": {two, pointwise(subtract)},
		"*": {two, pointwise(multiply)}, "/": {two, pointwise(divide)},
		"%":  {two, binaryOf(math.Mod)},
		"<":  {two, test(func(x, y float64) bool { return x < y })},
		"<=": {two, test(func(x, y float64) bool { return x <= y })},
		">":  {two, test(func(x, y float64) bool { return x > y })},
		">=": {two, test(func(x, y float64) bool { return x >= y })},
		"==": {two, test(func(x, y float64) bool { return x == y })},
		"!=": {two, test(func(x, y float64) bool { return x != y })},
		"&&": {two, test(func(x, y float64) bool { return x != 0 && y != 0 })},
		"||": {two, test(func(x, y float64) bool { return x != 0 || y != 0 })},

		Negate:      {one, unary(func(x float64) float64 { return -x })},
		Not:         {one, unary(func(x float64) float64 { return indicator(x == 0) })},
		Conditional: {"condition, x, y", pointwise(choose)},
		List:        {"...", misplaced("a list", "the regressors of a regression")},
		Missing:     {"", func(c call) *node { return c.number(nan, c.on) }},

		"abs": {one, unary(math.Abs)}, "sqrt": {one, unary(math.Sqrt)},
		"log": {one, unary(math.Log)}, "exp": {one, unary(math.Exp)},
		"sign": {one, unary(func(x float64) float64 { return indicator(x > 0) - indicator(x < 0) })},
		"pow":  {two, binaryOf(math.Pow)},
		"min":  {many, binaryOf(math.Min)}, "max": {many, binaryOf(math.Max)},

		"coalesce": {many, pointwise(coalesce)}, "is_missing": {one, pointwise(isMissing)},
		"years_since": {"date", yearsSince},

		string(periods): span, string(weeks): span, string(months): span, string(quarters): span,

		"lag": {"x, step", lag}, "change": {"x, step", sinceLag(subtract)}, "growth": {"x, step", sinceLag(growth)},
		"weekly": {one, once(weeks)}, "monthly": {one, once(months)},
		"ttm": {one, withFlow(trailingYear)}, "quarterly": {one, withFlow(singleQuarter)},
		"cumulative": {"returns", cumulative}, "ewma": {"x, half_life", ewma},

		"count": {over, statistic(0, (*moments).count)}, "sum": {over, statistic(1, (*moments).sum)},
		"mean": {over, statistic(1, (*moments).mean)}, "variance": {over, statistic(2, (*moments).variance)},
		"std": {over, statistic(2, (*moments).std)}, "skew": {over, statistic(3, (*moments).skew)},
		"kurt": {over, statistic(4, (*moments).kurt)}, "compound": {"returns, window", ofSample(compound.run)},
		"highest": {over, ofSample(highest.run)}, "lowest": {over, ofSample(lowest.run)},
		"latest": {over, ofSample(latest)}, "streak": {"condition, window", rolling(streak)},
		"covariance":  {pair, statistic(2, (*moments).covariance)},
		"correlation": {pair, statistic(2, (*moments).correlation)},

		"slope":         {regression, statistic(2, (*moments).slope)},
		"slope_sum":     {regression, statistic(2, (*moments).slopeSum)},
		"intercept":     {regression, statistic(2, (*moments).intercept)},
		"r2":            {regression, statistic(2, (*moments).r2)},
		"residual_std":  {regression, statistic(2, (*moments).residualStd)},
		"residual_skew": {regression, statistic(3, (*moments).skew)},
		"residual_kurt": {regression, statistic(4, (*moments).kurt)},

		"cross_mean":   {"x, weight?, industry?", crossSectional(true, crossMean)},
		"cross_median": {"x, industry?", crossSectional(true, byOrder(crossMedian))},
		"rank":         {"x, industry?", crossSectional(false, byOrder(shareBelow))},
		"trim":         {"x, share?, industry?", crossSectional(false, byOrder(trim))},
		"zscore":       {"x, industry?", crossSectional(false, zscore)},
		"neutralize":   {"x, ...", crossSectional(false, neutralize)},
	}
}

func misplaced(what, where string) func(call) *node {
	return func(c call) *node { return c.failf(c.place, "%s is no value; it can only be %s", what, where) }
}

// Check returns what is wrong with an operation by its name and the form of its arguments alone.
func (e Expr) Check() error {
	f, ok := functions[e.Op]
	if !ok {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(functions)), func(name string) bool {
			return name == Missing || !unicode.IsLetter(rune(name[0]))
		})
		return fmt.Errorf("there is no function %q; %s", e.Op, near.Hint(e.Op, names))
	}
	parameters := strings.Fields(strings.ReplaceAll(f.parameters, ",", ""))
	open := slices.Contains(parameters, "...")
	required := len(parameters) - strings.Count(f.parameters, "?") - strings.Count(f.parameters, "...")
	if len(e.Args) < required || len(e.Args) > len(parameters) && !open {
		return fmt.Errorf("the number of arguments is wrong; write %s", f.usage(e.Op))
	}
	for i, arg := range e.Args {
		if arg.Op == List && parameters[min(i, len(parameters)-1)] != "regressors" {
			return fmt.Errorf("argument %d of %s cannot be a list", i+1, f.usage(e.Op))
		}
	}
	return nil
}
