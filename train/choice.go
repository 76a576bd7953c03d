package train

import "github.com/purport/purport/internal/training/recipe"

// pretrained reports whether the options name a pretrained encoder.
func (o Options) pretrained() bool { return o.Encoder != "" && o.Encoder != "lstm" }

// shapesNetwork reports whether any option would mean nothing without a network.
func (o Options) shapesNetwork() bool {
	return o.Preset == "paper" || o.Attention != nil || o.Pairs != nil || o.Vectors != nil || o.Rate != 0 ||
		o.Hidden != 0 || o.Layers != 0 || o.Batch != 0 || o.Epochs != 0 || o.Members != 0
}

// chooseDecoder settles whether a preset's recipe has the memory, networks or both.
func (o Options) chooseDecoder(r *recipe.Recipe, d recipe.Data) {
	switch o.Decoder {
	case "seq", "tree":
		r.Memory = false
	case "both":
		r.Memory = true
	case "memory":
		r.Memory, r.Members = true, 0
	default:
		// Over a pretrained encoder, a network adds nothing to what a memory can write.
		if r.Memory && (d.Pretrained || d.OnlyDescribed) && !o.shapesNetwork() {
			r.Members = 0
		}
	}
	if !r.Memory {
		r.Recall, r.Tuning = 0, recipe.Tuning{} // it is the memory's decisions that tuning serves
	}
	r.Copy = r.Copy || d.Calls || r.Memory && !d.Labels // both point at words
}

// decoderOf returns the value of Report.Decoder.
func decoderOf(r recipe.Recipe) string {
	switch {
	case r.Members == 0:
		return "memory"
	case r.Memory:
		return "both"
	case r.Tree:
		return "tree"
	}
	return "seq"
}
