package hcl

import "github.com/hashicorp/hcl/v2"

// Labels returns the labels of a study's blocks of one type, such as "variable", or none if the file cannot be parsed.
// It evaluates nothing, so it works on a study that is unfinished or lacks the values of its variables.
func Labels(path, blockType string) []string {
	source, err := readSource(path)
	if err != nil {
		return nil
	}
	d := &decoder{File: &File{name: path, sources: map[string]*hcl.File{}}}
	body := d.parse(source)
	if body == nil {
		return nil
	}
	var labels []string
	for _, block := range body.Blocks {
		if block.Type == blockType {
			labels = append(labels, block.Labels...)
		}
	}
	return labels
}
