// Command fetch puts axe-core in the folder that it is given.
package main

import (
	"context"
	"log"
	"os"

	"github.com/drover-browser/drover/internal/axe"
)

func main() {
	if _, err := axe.Fetch(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
