package core

// preparing names the stage in which a study is prepared.
func preparing(study Study) string {
	if len(study.Characteristics) > 0 {
		return "Reading the data and computing characteristics"
	}
	return "Reading the data"
}

// begin tells Stage, if there is one, that a piece of work starts.
func (o Orchestrator) begin(name string) (end func()) {
	if o.Stage == nil {
		return func() {}
	}
	return o.Stage(name)
}
