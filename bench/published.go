package bench

// The settings that all the paper's experiments share.
const (
	paperHalfLife = 60
	paperDays     = 100
	paperDecay    = 0.7
)

// publishedRow is a line of the paper's tables 1 to 3, for the noise δ = 3, 5 and 10. Zero is not published.
type publishedRow struct {
	experiment       int
	label, estimator string
	factors          int
	selected         bool
	loglik           [3]float64 // the mean forecast score
	speedup          [3]float64 // of FFA: the seconds of the paper's FA over its own
}

var publishedNoises = []float64{3, 5, 10}

var published = []publishedRow{
	{1, "FA 10", "fa", 10, false, [3]float64{0, -1927.6, -2059.1}, [3]float64{}},
	{1, "FFA 10", "ffa", 10, false, [3]float64{0, -1927.6, -2059.1}, [3]float64{0, 444.21 / 14.05, 252.07 / 7.80}},
	{1, "FFA 13", "ffa", 13, false, [3]float64{0, -1863.7, -2027.1}, [3]float64{0, 653.60 / 20.38, 313.86 / 9.58}},

	{2, "FFA 10", "ffa", 10, false, [3]float64{-3789.0, -3866.6, -4116.7},
		[3]float64{484.94 / 207.17, 389.27 / 171.58, 227.39 / 99.19}},
	{2, "OLS 10", "ols", 0, false, [3]float64{-3734.4, -3815.2, -4072.6}, [3]float64{}},
	{2, "FFA 13", "ffa", 13, false, [3]float64{-3616.6, -3731.5, -4045.9},
		[3]float64{779.07 / 331.09, 562.08 / 247.17, 279.78 / 121.48}},
	{2, "HFA 10 + 3", "hfa", 13, false, [3]float64{-3564.7, -3678.3, -4002.8}, [3]float64{}},

	{3, "FFA 10", "ffa", 10, false, [3]float64{-3593.8, -3703.4, -4019.9},
		[3]float64{693.57 / 290.06, 507.47 / 215.58, 263.41 / 105.50}},
	{3, "OLS 10", "ols", 0, false, [3]float64{-3712.8, -3796.2, -4059.7}, [3]float64{}},
	{3, "HFA+ 10", "hfa", 10, true, [3]float64{-3561.0, -3683.0, -4005.3}, [3]float64{}},
	{3, "FFA 13", "ffa", 13, false, [3]float64{-3389.8, -3549.5, -3955.5},
		[3]float64{845.15 / 351.61, 721.67 / 304.29, 312.41 / 123.93}},
	{3, "HFA 10 + 3", "hfa", 13, false, [3]float64{-3536.5, -3661.6, -3993.7}, [3]float64{}},
	{3, "HFA+ 13", "hfa", 13, true, [3]float64{-3378.9, -3522.2, -3933.1}, [3]float64{}},
}
