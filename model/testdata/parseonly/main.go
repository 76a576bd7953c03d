// Parseonly is the least that a program needs to parse, for measuring its size.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/purport/purport/model"
)

func main() {
	m, err := model.Read(os.Stdin, model.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Parse(os.Args[1]))
}
