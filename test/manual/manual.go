// Package manual reads the commands out of the docs, so that tests run what users are told to.
package manual

import (
	"fmt"
	"strings"
)

// Commands returns the sh blocks between a heading of a Markdown page and the next heading.
func Commands(page, heading string) (string, error) {
	var script strings.Builder
	var section, fence string
	for line := range strings.Lines(page) {
		switch text := strings.TrimSpace(line); {
		case fence != "" && text == "```":
			fence = ""
		case fence == "```sh" && section == heading:
			script.WriteString(line)
		case fence == "" && strings.HasPrefix(text, "```"):
			fence = text
		case fence == "" && strings.HasPrefix(line, "#"):
			section = strings.TrimLeft(text, "# ")
		}
	}
	if script.Len() == 0 {
		return "", fmt.Errorf("the page has no sh block under the heading %q", heading)
	}
	return script.String(), nil
}
