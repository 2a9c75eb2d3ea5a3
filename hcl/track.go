package hcl

import (
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/track"
)

func (d *decoder) track(b *block) {
	job := core.Track{Name: b.label}
	b.read(
		append(trading(&job.Trading),
			required("names", &job.Names, whole(1)),
			optional("min_weight", &job.MinWeight, number),
			optional("max_weight", &job.MaxWeight, positive),
			optional("method", &job.Method, oneOf(track.Model, track.Cluster, track.Lasso)),
			optional("model", &job.Model, identifier),
			optional("window", &job.Window, whole(1)),
			optional("seed", &job.Seed, seed),
		),
		d.weights("holdings", &job.Holdings),
		blockType{name: "index", required: true, decode: func(b *block) {
			b.read(append(d.source(&job.Index.Source, &job.Index.Column), optional("kind", &job.Index.Kind, returnsKind)))
		}},
	)
	d.Study.Jobs = append(d.Study.Jobs, job)
}
