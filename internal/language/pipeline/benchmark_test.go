package pipeline_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
)

func benchmarkRead(b *testing.B, p *pipeline.Pipeline, examples []data.Example) {
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if _, err := p.Read(examples[i%len(examples)].Sentence); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for _, set := range []dataSet{folder("geo"), raw("geo"), raw("atis")} {
		b.Run(set.name, func(b *testing.B) { benchmarkRead(b, set.learn(b), set.read(b, set.test)) })
	}
	b.Run("geo/raw and a million names", func(b *testing.B) {
		set, names := raw("geo"), make([]data.Name, 1e6)
		for i := range names {
			names[i] = data.Name{Phrase: fmt.Sprintf("new town%d", i), Constant: fmt.Sprintf("town%d:c", i)}
		}
		lexicon := must(data.NewLexicon(append(set.pipelineOptions(b).Lexicon.Names(), names...)...))(b)
		benchmarkRead(b, must(pipeline.Learn(set.read(b, set.train), pipeline.Options{Lexicon: lexicon}))(b), set.read(b, set.test))
	})
}

func BenchmarkWrite(b *testing.B) {
	set := raw("geo")
	p := set.learn(b)
	instances := must(p.PrepareAll(set.read(b, set.test)))(b)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		in := &instances[i%len(instances)]
		p.Write(in.Symbols, nil, in.Sentence)
	}
}

func BenchmarkLoad(b *testing.B) {
	stored := must(json.Marshal(raw("geo").learn(b)))(b)
	b.ReportAllocs()
	for b.Loop() {
		if err := new(pipeline.Pipeline).UnmarshalJSON(stored); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkLearn(b *testing.B) {
	set := raw("atis")
	examples, lexicon := set.read(b, set.train), set.pipelineOptions(b).Lexicon
	for b.Loop() {
		must(must(pipeline.Learn(examples, pipeline.Options{Lexicon: lexicon}))(b).PrepareAll(examples))(b)
	}
}
