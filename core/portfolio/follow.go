package portfolio

import "slices"

// Snapshot is someone else's holdings, such as a benchmark's, at the close before a row.
type Snapshot struct {
	Row int
	Holdings
}

// Follower tells such holdings at any close. It belongs to one goroutine.
type Follower struct {
	market *Market
	fixed  Holdings // if there are no snapshots

	coming  []Snapshot
	account *Account // the latest snapshot's
	row     int      // that it has drifted to
}

// Follow returns a follower whose weights drift from each snapshot to the next. Their rows must ascend.
func (m *Market) Follow(snapshots []Snapshot) *Follower {
	return &Follower{market: m, coming: snapshots}
}

// FollowFixed returns a follower whose weights are the same at every close.
func (m *Market) FollowFixed(h Holdings) *Follower { return &Follower{market: m, fixed: h} }

// At returns the holdings at the close before a row, which are valid until the next call. Rows must not descend.
func (f *Follower) At(row int) Holdings {
	for ; len(f.coming) > 0 && f.coming[0].Row <= row; f.coming = f.coming[1:] {
		f.account, f.row = f.market.Open(f.coming[0].Holdings, 0), f.coming[0].Row
	}
	if f.account == nil {
		return f.fixed
	}
	for ; f.row < row; f.row++ {
		f.account.Hold(f.row)
	}
	return f.account.Held()
}

// Among returns the holdings that pass a test, with the longs and the shorts each scaled to their former total,
// and the gross weight that failed it.
func (h Holdings) Among(test func(asset int) bool) (kept Holdings, dropped float64) {
	if !slices.ContainsFunc(h.Assets, func(asset int) bool { return !test(asset) }) {
		return h, 0
	}
	var long, short side
	for i, asset := range h.Assets {
		status, w := Unlisted, h.Weights[i]
		if test(asset) {
			status = Eligible
			kept.Add(asset, w)
		}
		long.add(status, max(w, 0))
		short.add(status, max(-w, 0))
	}
	for i, w := range kept.Weights {
		if kept.Weights[i] = w * long.scale(); w < 0 {
			kept.Weights[i] = w * short.scale()
		}
	}
	return kept, long.blocked + short.blocked
}
