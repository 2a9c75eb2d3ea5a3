package hcl

func (d *decoder) track(b *block) { d.report(b.header, "Unknown block", "This job is not built yet.") }
