package conformance

import (
	"fmt"
	"reflect"
	"strings"
)

// describe lists the fields of a struct that are set, as in "rows=3,tanh".
func describe(fields any) string {
	var words []string
	v := reflect.ValueOf(fields)
	for i := range v.NumField() {
		switch name, field := v.Type().Field(i).Name, v.Field(i); {
		case field.IsZero():
		case field.Kind() == reflect.Bool:
			words = append(words, name)
		default:
			words = append(words, fmt.Sprintf("%s=%v", name, field))
		}
	}
	return strings.Join(words, ",")
}
