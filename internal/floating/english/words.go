package english

// Closed classes of words, for use with [In].
const (
	Prepositions = "to into onto from of in on off up down out at with without for by as after before above below " +
		"under over between through within inside about"
	Determiners  = "the a an this that these those my our your his her its their all every each both any some"
	Coordinators = "and or , ; & plus also then"
	Universals   = "all every each everything everyone everybody both any entire whole"
	Exceptions   = "except excepts excepting but besides excluding not without aren't isn't other apart"
	Prohibitions = "don't dont never not"

	functionWords = Prepositions + " " + Determiners + " and or but also then so if than except not no 's " +
		"i you we he she it they me us him them there here is are was were be been am do does did has have had " +
		"can could will would should must please which who whose what where when how " +
		"everything everyone everybody don't aren't isn't"
)
