package pretrained

import (
	"errors"
	"slices"

	"github.com/purport/purport/internal/transformer"
)

// A Pause may give the caller's thread to work that waits for one. It returns with a thread
// again, after done is closed unless that is nil.
type Pause func(done <-chan struct{})

// An order is one caller's texts, which another may encode with its own.
type order struct {
	texts []string
	use   func([]transformer.Encoded)
	err   error
	done  chan struct{}
}

// batchBytes is about a hundred pieces. More would gain little, and hold up those that are ready.
const batchBytes = 450

// encodeAfter is Encode, after a pause in which others may place orders too. Whoever goes on
// first encodes for the rest, so that the weights are read once for all. Nobody waits for an
// order that is not placed yet.
func (r *Reader) encodeAfter(pause Pause, texts []string, use func([]transformer.Encoded)) error {
	if pause == nil {
		return r.Encode(texts, use)
	}
	own := &order{texts, use, errors.New("the encoder failed on another sentence; try again"), make(chan struct{})}
	r.mutex.Lock()
	r.orders = append(r.orders, own)
	r.mutex.Unlock()
	pause(nil)
	r.serve(r.takeWith(own))
	select {
	case <-own.done:
	default:
		pause(own.done)
	}
	return own.err
}

// takeWith removes an order and as many others as fit a batch, unless it is taken already.
func (r *Reader) takeWith(own *order) (batch []*order) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !slices.Contains(r.orders, own) {
		return nil
	}
	room := batchBytes - own.bytes()
	r.orders = slices.DeleteFunc(r.orders, func(o *order) bool {
		if o != own && o.bytes() > room {
			return false
		} else if o != own {
			room -= o.bytes()
		}
		batch = append(batch, o)
		return true
	})
	return batch
}

func (o *order) bytes() (n int) {
	for _, text := range o.texts {
		n += len(text)
	}
	return n
}

func (r *Reader) serve(batch []*order) {
	if batch == nil {
		return
	}
	var texts []string
	for _, o := range batch {
		texts = append(texts, o.texts...)
		defer close(o.done)
	}
	err := r.Encode(texts, func(encoded []transformer.Encoded) {
		for _, o := range batch {
			o.use(encoded[:len(o.texts)])
			encoded = encoded[len(o.texts):]
		}
	})
	for _, o := range batch {
		if o.err = err; err != nil && len(batch) > 1 { // the fault may be another's
			o.err = r.Encode(o.texts, o.use)
		}
	}
}
