// Package manual reads the commands and manifests out of the docs, so that tests run what users are told to.
package manual

import (
	"fmt"
	"strings"
)

// A Block is a fenced block of a Markdown page.
type Block struct {
	// Heading is the one that it stands under.
	Heading, Language, Text string
}

// Blocks returns a page's fenced blocks, each without the indentation of its fence.
func Blocks(page string) (blocks []Block) {
	var (
		heading, indent string
		fenced          bool
	)
	for line := range strings.Lines(page) {
		before, language, fence := strings.Cut(strings.TrimRight(line, "\n"), "```")
		switch fence = fence && strings.TrimSpace(before) == ""; {
		case fence && fenced:
			fenced = false
		case fence:
			blocks, indent, fenced = append(blocks, Block{Heading: heading, Language: language}), before, true
		case fenced:
			blocks[len(blocks)-1].Text += strings.TrimPrefix(line, indent)
		case strings.HasPrefix(line, "#"):
			heading = strings.Trim(line, "# \n")
		}
	}
	return blocks
}

// Commands returns the sh blocks between a heading of a Markdown page and the next heading.
func Commands(page, heading string) (string, error) {
	var script strings.Builder
	for _, b := range Blocks(page) {
		if b.Language == "sh" && b.Heading == heading {
			script.WriteString(b.Text)
		}
	}
	if script.Len() == 0 {
		return "", fmt.Errorf("the page has no sh block under the heading %q", heading)
	}
	return script.String(), nil
}

// An Exchange is a command of a console block, with the output that the page shows for it.
type Exchange struct{ Command, Output string }

// Exchanges returns those of the console blocks under a heading. A command is a line that starts with "$ ".
func Exchanges(page, heading string) (exchanges []Exchange) {
	for _, b := range Blocks(page) {
		if b.Language != "console" || b.Heading != heading {
			continue
		}
		for _, part := range strings.Split("\n"+b.Text, "\n$ ")[1:] {
			command, output, _ := strings.Cut(part, "\n")
			exchanges = append(exchanges, Exchange{command, strings.TrimSpace(output)})
		}
	}
	return exchanges
}
