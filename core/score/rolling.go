package score

// RollingBias returns the bias over each run of width periods, of which there must be at least that many.
func RollingBias(tallies []Tally, width int) []float64 {
	// A run is the tail of one block and the head of the next. Subtracting instead would let one wild return
	// leave its rounding error in every later run.
	biases, tails := make([]float64, 0, len(tallies)-width+1), make([]Tally, width+1)
	for first := 0; first+width <= len(tallies); first += width {
		for i := width - 1; i >= 0; i-- {
			tails[i] = tails[i+1]
			tails[i].Add(tallies[first+i])
		}
		var head Tally
		for i := 0; i < width && first+width+i <= len(tallies); i++ {
			if i > 0 {
				head.Add(tallies[first+width+i-1])
			}
			run := tails[i]
			run.Add(head)
			biases = append(biases, run.Bias())
		}
	}
	return biases
}
