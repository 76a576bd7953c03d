package tune

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/lesson"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/parser/network"
	"github.com/purport/purport/internal/training/recipe"
)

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
	known *network.Example // the known side of a pair
}

// Start prepares to train pairs, which have these forms, into a state. The first so
// many are of earlier lessons, and are only rehearsed with the training set. New words
// start from their vectors, or as <unk>. It computes the targets, if the method has
// any. The caller closes the result.
func (m Method) Start(base *parser.Parser, from State, pairs []data.Pair, forms []string, earlier int, vectors map[string][]float32) (*Tuner, error) {
	if len(base.Members()) == 0 {
		return nil, lesson.Refusef("the method %s trains a network, and this model has only a memory; use the method auto, or train with --decoder both", m.Name)
	}
	state, err := from.withWordsOf(base.Contents(), pairs[earlier:], vectors)
	if err != nil {
		return nil, err
	}
	t := &Tuner{method: m, state: state, random: rand.New(rand.NewPCG(1, uint64(len(state.Words))))}
	if t.start, err = state.View(base, nil); err != nil {
		return nil, err
	}
	err = t.collect(pairs, forms, earlier)
	for i := 0; i < len(base.Members()) && err == nil; i++ {
		err = t.addMember(i)
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (t *Tuner) collect(pairs []data.Pair, forms []string, earlier int) error {
	if t.method.Rehearses {
		examples, err := t.start.Contents().TrainingSet()
		if errors.Is(err, parser.ErrNoExamples) {
			return lesson.Refusef("%v", err)
		} else if err != nil {
			return err
		}
		if t.items, err = t.itemsOf(examples, true); err != nil {
			return err
		}
	} else {
		pairs, forms = pairs[earlier:], forms[earlier:]
	}
	firstNew, learnable := int32(t.start.Base().Contents().Words.Len()), t.method.Rehearses
	for i, pair := range pairs {
		sides, err := t.itemsOf([]data.Example{{Sentence: pair.New, Form: forms[i]}, {Sentence: pair.Known, Form: forms[i]}}, false)
		if err != nil {
			return err
		}
		example := sides[0].Example
		t.items = append(t.items, item{example, &sides[1].Example})
		learnable = learnable || slices.ContainsFunc(example.Words, func(id int32) bool { return id >= firstNew })
	}
	if !learnable {
		return lesson.Refusef("the new sentence has no unknown word, and this method learns nothing else; use the method auto")
	}
	return nil
}

// itemsOf returns examples as the network sees them. Forms of the training set are put
// in the order that training gave them.
func (t *Tuner) itemsOf(examples []data.Example, training bool) ([]item, error) {
	c := t.start.Contents()
	instances, err := t.start.Instances(context.Background(), examples)
	var trained recipe.Recipe
	_ = json.Unmarshal(c.Recipe, &trained) // without a recipe, forms keep their order
	items := make([]item, len(instances))
	for i, instance := range instances {
		if training && trained.Sort {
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

// Finish does all the method's epochs, and returns the state after them.
func (t *Tuner) Finish(ctx context.Context) (State, error) {
	for range t.method.Epochs {
		if err := t.Epoch(ctx); err != nil {
			return State{}, err
		}
	}
	return t.State()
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
