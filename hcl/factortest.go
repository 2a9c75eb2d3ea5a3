package hcl

func (d *decoder) factorTest(b *block) {
	d.report(b.header, "Unknown block", "This job is not built yet.")
}
