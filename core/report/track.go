package report

var trackKind jobKind
