package geoquery

import (
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/testkit"
)

// An invented country.
const facts = `state('north','no','aston',900.0e+3,300,1,'a','b','c','d').
state('south','so','brill',400,100,2,'a','b','c','d').
state('far east','fe','cove',400,50,3,'a','b','c','d').
city('north','no','aston',200000).
city('north','no','st. dunn',1000).
city('south','so','brill',300).
city('south','so','aston',50).
river('long',800,['north','south','south']).
river('wee',20,['south']).
border('north','no',['south']).
border('south','so',['north','far east']).
border('far east','fe',['south']).
highlow('north','no','mount tor',900,'sea',0).
highlow('south','so','hill',70,'pit',-5).
mountain('north','no','tor',900).
country('usa',900800,450).
`

func load(t *testing.T, path string) *Database {
	t.Helper()
	db, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return db
}

func TestExecute(t *testing.T) {
	db := load(t, testkit.File(t, "geobase.pl", facts))
	for form, want := range map[string]string{
		"( density:i south:s )":    "4",
		"( capital:c far_east:s )": "cove_fe:c",
		"( size:i st_dunn_no:c )":  "1000",
		"( lambda $0 e ( and ( state:t $0 ) ( next_to:t $0 south:s ) ) )":                                     "far_east:s north:s",
		"( lambda $0 e ( and ( state:t $0 ) ( not ( loc:t long_river:r $0 ) ) ) )":                            "far_east:s",
		"( lambda $0 e ( and ( major:t $0 ) ( or ( city:t $0 ) ( river:t $0 ) ) ) )":                          "aston_no:c long_river:r",
		"( count $0 ( named:t $0 aston:n ) )":                                                                 "2",
		"( sum $0 ( state:t $0 ) ( population:i $0 ) )":                                                       "900800",
		"( argmin $0 ( state:t $0 ) ( population:i $0 ) )":                                                    "far_east:s south:s",
		"( argmin $0 ( state:t $0 ) ( elevation:i $0 ) )":                                                     "south:s",
		"( argmax $0 ( mountain:t $0 ) ( elevation:i $0 ) )":                                                  "mount_tor:m",
		"( argmax $0 ( state:t $0 ) ( count $1 ( and ( river:t $1 ) ( loc:t $1 $0 ) ) ) )":                    "south:s",
		"( area:i ( the $0 ( capital:t $0 brill_so:c ) ) )":                                                   "100",
		"( lambda $0 e ( exists $1 ( and ( city:t $1 ) ( loc:t $1 south:s ) ( population:t $1 $0 ) ) ) )":     "300 50",
		"( lambda $0 e ( and ( river:t $0 ) ( > ( len:i $0 ) ( len:i wee_river:r ) ) ( loc:t $0 usa:co ) ) )": "long_river:r",
		"( lambda $0 e ( and ( river:t $0 ) ( loc:t $0 far_east:s ) ) )":                                      "",
	} {
		if got, err := db.Execute(form); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s = %v, %v; want %s", form, got, err, want)
		}
	}
}

func TestMalformedFormsFail(t *testing.T) {
	db := load(t, testkit.File(t, "geobase.pl", facts))
	for _, form := range []string{
		"", "(", ")", "( )", "( size:i north:s", "( size:i north:s ) )", "( size:i $0 )", "( size:i atlantis:s )", "( lambda $0 e )",
		"( count north:s ( state:t $0 ) )", "( argmax $0 ( state:t $0 ) )", "( state:t north:s )", "( count $0 ( wet:t $0 ) )",
		"( count $0 ( loc:t $0 ) )", "( count $0 $0 )", "( count $0 exists )", "( $0 $0 )", "count", strings.Repeat("( not ", 5000),
	} {
		if got, err := db.Execute(form); err == nil {
			t.Errorf("%.40q = %v, want an error", form, got)
		}
	}
	if _, err := Load(testkit.File(t, "geobase.pl", facts+"city('north','no','x',many).\n")); err == nil || !strings.Contains(err.Error(), "geobase.pl:17") {
		t.Errorf("a bad fact gave %v", err)
	}
}

func TestFloatingLearnsFromAnswersAlone(t *testing.T) {
	db := load(t, testkit.File(t, "geobase.pl", facts))
	ask := func(name, constant string) []Question {
		return db.Questions([]data.Example{
			{Sentence: "how large is " + name, Form: "( area:i " + constant + " )"},
			{Sentence: "what is the capital of " + name, Form: "( capital:c " + constant + " )"},
			{Sentence: "which states adjoin " + name, Form: "( lambda $0 e ( next_to:t $0 " + constant + " ) )"},
		})
	}
	// So small a country has too many coincidences to test more than the fit.
	questions := slices.Concat(ask("north", "north:s"), ask("south", "south:s"), ask("far east", "far_east:s"))
	untrained, _ := db.Floating(t.Context(), nil, questions, 1)
	trained, err := db.Floating(t.Context(), slices.Repeat(questions, 3), questions, 1)
	if err != nil || trained.Accuracy < 0.6 || untrained.Accuracy > 0.2 {
		t.Fatal(untrained, trained, err)
	}
}

func TestNearlyAllGoldFormsExecute(t *testing.T) {
	db := load(t, testkit.Path(t, "geo/geobase.pl"))
	var examples []data.Example
	for _, name := range []string{"geo/raw/train.tsv", "geo/raw/test.tsv"} {
		more, err := data.ReadExamples(testkit.Path(t, name), data.ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		examples = append(examples, more...)
	}
	questions, empty := db.Questions(examples), 0
	for _, q := range questions {
		if len(q.Answer) == 0 {
			empty++
		}
	}
	t.Logf("%d of %d forms execute, %d to an empty answer", len(questions), len(examples), empty)
	if 100*len(questions) < 98*len(examples) || 10*empty > len(questions) {
		t.Error("too few forms have an answer")
	}
}
