package transformertest

import (
	"slices"
	"strings"
	"unicode"
)

// wordPiece returns a tokenizer.json that lowers letters, and its number of pieces.
func wordPiece(architecture string) (tokenizer Object, size int) {
	pieces, first, last := []string{"[PAD]", "[UNK]", "[CLS]", "[SEP]"}, "[CLS]", "[SEP]"
	if architecture == "mpnet" {
		pieces, first, last = []string{"<s>", "<pad>", "</s>", "[UNK]"}, "<s>", "</s>"
	}
	var added []Object
	for id, piece := range pieces {
		added = append(added, Object{
			"id": id, "content": piece, "special": true,
			"single_word": false, "lstrip": false, "rstrip": false, "normalized": false,
		})
	}
	for r := '!'; r <= '~'; r++ {
		if pieces = append(pieces, string(r)); unicode.IsLetter(r) || unicode.IsDigit(r) {
			pieces = append(pieces, "##"+string(r))
		}
	}
	pieces = append(pieces, strings.Fields("the to in on off of is me what turn set show light from ##ing ##ed ##er")...)
	vocabulary := map[string]int{}
	for id, piece := range pieces {
		vocabulary[piece] = id
	}
	special := func(piece string) Object { return Object{"SpecialToken": Object{"id": piece, "type_id": 0}} }
	sequence := func(id string) Object { return Object{"Sequence": Object{"id": id, "type_id": 0}} }
	single, specials := []Object{special(first), sequence("A"), special(last)}, Object{}
	for _, piece := range []string{first, last} {
		specials[piece] = Object{"id": piece, "ids": []int{vocabulary[piece]}, "tokens": []string{piece}}
	}
	return Object{
		"version": "1.0", "added_tokens": added,
		"normalizer":    Object{"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "strip_accents": nil, "lowercase": true},
		"pre_tokenizer": Object{"type": "BertPreTokenizer"},
		"post_processor": Object{
			"type": "TemplateProcessing", "single": single, "special_tokens": specials,
			"pair": slices.Concat(single, []Object{sequence("B"), special(last)}),
		},
		"model": Object{
			"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
			"max_input_chars_per_word": 100, "vocab": vocabulary,
		},
	}, len(pieces)
}
