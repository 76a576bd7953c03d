package english

// Closed classes of words, for use with [In].
const (
	Prepositions = "to into onto from of in on off up down out at with without for by as after before above below " +
		"under over between through within inside about"
	Determiners  = "the a an this that these those my our your his her its their all every each both any some"
	Coordinators = "and or , ; & plus also then"
	Universals   = "all every each everything everyone everybody both any entire whole"
	Exceptions   = "except excepts excepting but besides excluding not without aren't isn't other apart"

	functionWords = Prepositions + " " + Determiners + " and or but also then so if than except not no 's " +
		"i you we he she it they me us him them there here is are was were be been am do does did has have had " +
		"can could will would should must please which who whose what where when how " +
		"everything everyone everybody don't aren't isn't"
)

// Words that say how a sentence is meant.
const (
	Negators = "not never no don't dont doesn't didn't can't cant cannot won't wont shouldn't mustn't wouldn't couldn't needn't " +
		"isn't aren't wasn't weren't hasn't haven't nothing none nobody neither nor avoid refrain"
	Conditionals = "if unless when whenever once until till while whether provided assuming suppose depending otherwise"
	Hedges       = "maybe perhaps might possibly probably wonder wondering thinking considering"
	Questioners  = "what which who whom whose where when why how is are was were am does did has can could may shall should will would " +
		"isn't aren't didn't doesn't"
	Subjects = "i we you he she it they there nobody"
)
