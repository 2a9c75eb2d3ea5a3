package hcl

func (d *decoder) optimize(b *block) {
	d.report(b.header, "Unknown block", "This job is not built yet.")
}
