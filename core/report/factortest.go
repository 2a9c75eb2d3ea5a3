package report

var factorTestKind jobKind
