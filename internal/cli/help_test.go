package cli

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	help := func(args ...string) string {
		out, err := exec.CommandContext(t.Context(), "crdpatch", append(args, "--help")...).Output()
		if err != nil || !strings.Contains(string(out), "\nExamples:\n") {
			t.Errorf("%v: %v\n%s", args, err, out)
		}
		return string(out)
	}
	_, listing, _ := strings.Cut(help(), "Available Commands:")
	commands := regexp.MustCompile(`(?m)^  ([a-z]+)  `).FindAllStringSubmatch(listing, -1)
	for _, command := range commands {
		if command[1] != "help" {
			help(command[1])
		}
	}
	if len(commands) < 9 {
		t.Errorf("found only the commands %v", commands)
	}
}
