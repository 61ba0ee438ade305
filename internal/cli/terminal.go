package cli

import (
	"os"

	"golang.org/x/term"
)

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func usesColour(file *os.File) bool { return isTerminal(file) && os.Getenv("NO_COLOR") == "" }
