package data

import "time"

// Change is something in the data that was dropped, or not taken as given.
type Change struct {
	Kind     string
	Asset    string    // empty if it concerns no single asset
	From, To time.Time // the first and last date concerned; zero if it is not dated
	Value    float64   // the number concerned, or a count, as Kind implies; NaN if there is none
	Detail   string
}

// The kinds of change that reading makes.
const (
	BadPrice        = "bad_price"        // Value is a price of zero or less, taken as missing
	ImpossibleLoss  = "impossible_loss"  // Value is a loss of over 100%, taken as missing
	Closed          = "closed"           // Value counts rows on which no asset traded, which are left out
	MissingExposure = "missing_exposure" // Value counts the asset's missing values in a block, which are filled
	NoRow           = "no_row"           // a file does not cover the asset
	LeftOut         = "left_out"         // a row or column of a file is not read
)
