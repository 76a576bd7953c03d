package parser

// A Handle is how package model's Model holds its parser. It is embedded there
// under a name that is not exported, so only this module can reach inside a model.
type Handle struct{ parser *Parser }

func (h *Handle) handle() *Handle { return h }

type holder interface{ handle() *Handle }

// Of returns a model's parser.
func Of(model holder) *Parser { return model.handle().parser }

// Wrap returns a new model of type M around a parser, or nil for none.
func Wrap[M any, Pointer interface {
	*M
	holder
}](p *Parser) *M {
	if p == nil {
		return nil
	}
	model := new(M)
	Pointer(model).handle().parser = p
	return model
}
