package report

var optimizeKind jobKind
