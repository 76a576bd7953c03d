package tune

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/network"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/recipe"
)

// ErrNoNewWord reports a lesson that a method has no weights to learn with.
var ErrNoNewWord = errors.New("the new sentence has no unknown word, and this method learns nothing else; use the method auto")

// A Pair is two sentences, and the form of the known one.
type Pair struct{ New, Known, Form string }

// A Lesson is what to train on.
type Lesson struct {
	// Pairs are the new ones. Earlier are those of earlier lessons, which are
	// rehearsed with the training set.
	Pairs, Earlier []Pair
	// Vectors has first embeddings for new words. Others start as <unk>.
	Vectors map[string][]float32
}

const batchSize = 20

// A Tuner trains one lesson into a model, an epoch at a time.
type Tuner struct {
	method  Method
	state   State          // before training, with the new words
	start   *parser.Parser // the base in that state
	items   []item
	members []*member
	random  *rand.Rand
	loss    float64 // of the latest epoch
}

// An item is one thing to get right: a training example, or a pair.
type item struct {
	network.Example
	known []int32 // the known side of a pair
}

// Train returns the state after all the method's epochs.
func (m Method) Train(ctx context.Context, base *parser.Parser, from State, lesson Lesson) (State, error) {
	t, err := m.Start(base, from, lesson)
	if err != nil {
		return State{}, err
	}
	defer t.Close()
	for range m.Epochs {
		if err := t.Epoch(ctx); err != nil {
			return State{}, err
		}
	}
	return t.State()
}

// Start prepares to train on from a state. It computes the targets, if the method
// has any. The caller closes the result.
func (m Method) Start(base *parser.Parser, from State, lesson Lesson) (*Tuner, error) {
	state, err := from.withWordsOf(base.Contents(), lesson)
	if err != nil {
		return nil, err
	}
	t := &Tuner{method: m, state: state, random: rand.New(rand.NewPCG(1, uint64(len(state.Words))))}
	if t.start, err = state.View(base, nil); err != nil {
		return nil, err
	}
	err = t.collect(lesson)
	for i := 0; i < len(base.Members()) && err == nil; i++ {
		err = t.addMember(i)
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (t *Tuner) collect(lesson Lesson) error {
	pairs := lesson.Pairs
	if t.method.Rehearses {
		examples, err := t.start.Contents().TrainingSet()
		if err != nil {
			return err
		}
		if t.items, err = itemsOf(t.start.Contents(), examples); err != nil {
			return err
		}
		pairs = slices.Concat(lesson.Earlier, pairs)
	}
	firstNew, learnable := int32(t.start.Base().Contents().Words.Len()), t.method.Rehearses
	for _, pair := range pairs {
		example, errNew := t.start.Example(data.Example{Sentence: pair.New, Form: pair.Form})
		known, errKnown := t.start.Example(data.Example{Sentence: pair.Known, Form: pair.Form})
		if err := errors.Join(errNew, errKnown); err != nil {
			return err
		}
		t.items = append(t.items, item{example, known.Words})
		learnable = learnable || slices.ContainsFunc(example.Words, func(id int32) bool { return id >= firstNew })
	}
	if !learnable {
		return ErrNoNewWord
	}
	return nil
}

// itemsOf returns the examples as training saw them.
func itemsOf(c *parser.Contents, examples []data.Example) ([]item, error) {
	instances, err := c.Pipeline.PrepareAll(examples)
	var trained recipe.Recipe
	_ = json.Unmarshal(c.Recipe, &trained) // without a recipe, forms keep their order
	items := make([]item, len(instances))
	for i, instance := range instances {
		if trained.Sort {
			instance.Symbols = c.Pipeline.Canonical(instance.Symbols)
		}
		items[i].Example = c.Encode(instance.Sentence).Example(instance.Symbols)
	}
	return items, err
}

// Epoch passes once over the items, in batches of like length.
func (t *Tuner) Epoch(ctx context.Context) error {
	order := t.random.Perm(len(t.items))
	length := func(i int) int {
		if t.method.Matching {
			return len(t.items[i].Words)
		}
		return len(t.items[i].Words) + len(t.items[i].Symbols)
	}
	slices.SortStableFunc(order, func(a, b int) int { return length(a) - length(b) })
	batches := slices.Collect(slices.Chunk(order, batchSize))
	t.random.Shuffle(len(batches), func(i, j int) { batches[i], batches[j] = batches[j], batches[i] })
	t.loss = 0
	for _, m := range t.members {
		m.objective.stage(batches)
		for i := range batches {
			m.objective.use(i)
			if err := errors.Join(ctx.Err(), m.optimiser.Step()); err != nil {
				return err
			}
		}
		m.optimiser.Rule.Rate *= 1 - t.method.Decay
		loss, err := m.optimiser.TakeLoss()
		if t.loss += loss; err != nil {
			return err
		}
	}
	return nil
}

// State returns what the epochs so far have made of the model.
func (t *Tuner) State() (State, error) {
	state := t.state
	for i, m := range t.members {
		trained, err := m.optimiser.Weights()
		if err != nil {
			return State{}, err
		}
		state = state.updated(parser.MemberPrefix(i), trained)
	}
	return state, nil
}

// Close releases the devices.
func (t *Tuner) Close() {
	for _, m := range t.members {
		m.device.Close()
	}
	t.start.Close()
}
