package page

// Stem draws a signed figure as a line from zero, on a scale that the rows of a table share.
type Stem struct {
	Value     float64
	Low, High float64 // the ends of the scale, which hold zero and the value
	Ink       Ink
}

func (s Stem) layout() (string, any) {
	scale := newAxis(Linear, false, []float64{s.Low, s.High})
	zero, at := scale.at(0), scale.at(s.Value)
	return "interval", struct {
		Zero, At, From, To percent
		Below              bool
		Ink                Ink
	}{zero, at, min(zero, at), max(zero, at), false, s.Ink}
}
