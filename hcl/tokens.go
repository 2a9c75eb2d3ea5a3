package hcl

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// The parser and the evaluator recurse on brackets and on operators, and a stack overflow cannot be recovered.
// The lexer does not recurse, so the limits are checked on its tokens.
const (
	mostNesting   = 64
	mostOperators = 5000
)

var closers = map[hclsyntax.TokenType]hclsyntax.TokenType{
	hclsyntax.TokenOParen:          hclsyntax.TokenCParen,
	hclsyntax.TokenOBrack:          hclsyntax.TokenCBrack,
	hclsyntax.TokenOBrace:          hclsyntax.TokenCBrace,
	hclsyntax.TokenTemplateInterp:  hclsyntax.TokenTemplateSeqEnd,
	hclsyntax.TokenTemplateControl: hclsyntax.TokenTemplateSeqEnd,
}

var (
	leadingZero  = regexp.MustCompile(`^0\d`)
	dateLike     = regexp.MustCompile(`^(\d{4}(-\d\d?-|/\d\d?/)\d\d?|\d\d?(-\d\d?-|/\d\d?/)\d{4})$`)
	hugeExponent = regexp.MustCompile(`[eE][+-]?\d{4}`) // such a number can take minutes to print
)

// checkComplexity reports the first token that would make parsing or evaluating unsafe.
func checkComplexity(tokens hclsyntax.Tokens) hcl.Diagnostics {
	var awaited []hclsyntax.TokenType
	operators := 0
	for _, token := range tokens {
		if closer, opens := closers[token.Type]; opens {
			awaited = append(awaited, closer)
		} else if last := len(awaited) - 1; last >= 0 && token.Type == awaited[last] {
			awaited = awaited[:last]
		}
		if isOperator(token.Type) {
			operators++
		}
		var detail string
		switch {
		case len(awaited) > mostNesting:
			detail = fmt.Sprintf("Brackets may nest at most %d deep.", mostNesting)
		case operators > mostOperators:
			detail = fmt.Sprintf("A study may have at most %d operators.", mostOperators)
		case token.Type == hclsyntax.TokenNumberLit && hugeExponent.Match(token.Bytes):
			detail = "An exponent may have at most three digits."
		default:
			continue
		}
		return hcl.Diagnostics{problem(&token.Range, "Expression beyond limits", detail)}
	}
	return nil
}

func isOperator(t hclsyntax.TokenType) bool {
	switch t {
	case hclsyntax.TokenPlus, hclsyntax.TokenMinus, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent,
		hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq,
		hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq, hclsyntax.TokenAnd, hclsyntax.TokenOr,
		hclsyntax.TokenBang, hclsyntax.TokenQuestion, hclsyntax.TokenTemplateControl:
		return true
	default:
		return false
	}
}

// checkNumbers reports dates and identifiers that lack their quotes. HCL would take 2020-01-31 for 1988 and 000001
// for 1, and once they pass through a variable or a template, no later check could tell.
func checkNumbers(tokens hclsyntax.Tokens) hcl.Diagnostics {
	const dateTokens = 5 // three numbers and two separators
	var problems hcl.Diagnostics
	for i := 0; i < len(tokens); i++ {
		if tokens[i].Type != hclsyntax.TokenNumberLit {
			continue
		}
		text, where := spell(tokens[i:min(i+dateTokens, len(tokens))])
		if dateLike.MatchString(text) && len(text) == where.End.Byte-where.Start.Byte {
			problems = append(problems, problem(&where, "Missing quotes",
				fmt.Sprintf("Without quotes this is arithmetic, not a date. Write %q.", text)))
			i += dateTokens - 1
		} else if leadingZero.Match(tokens[i].Bytes) {
			problems = append(problems, problem(&tokens[i].Range, "Missing quotes",
				fmt.Sprintf("Without quotes this is a number, and loses its leading zeros. Write %q.", tokens[i].Bytes)))
		}
	}
	return problems
}

// spell returns the tokens' text, without the spaces between them, and their range.
func spell(tokens hclsyntax.Tokens) (string, hcl.Range) {
	var text strings.Builder
	for _, token := range tokens {
		text.Write(token.Bytes)
	}
	return text.String(), hcl.RangeBetween(tokens[0].Range, tokens[len(tokens)-1].Range)
}
