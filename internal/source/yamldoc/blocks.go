package yamldoc

import (
	"bytes"
	"slices"
	"strconv"
	"sync"
)

// A large CRD is mostly copies of a few schemas, each under a line "properties:". blocks cuts the text at those lines,
// by indentation alone, so that the YAML parser reads each distinct block once. It then checks that every cut fell
// where the parser sees that key. If one did not, or anything is amiss, the caller parses the file whole.
type blocks struct {
	mutex  sync.Mutex
	byText map[string]*block
}

func newBlocks() *blocks { return &blocks{byText: map[string]*block{}} }

const (
	blockKey = "properties"
	// The nesting above a block is at most its indentation, so these two keep a file within MaxDepth.
	maxBlockIndent = 800
	maxBlockDepth  = MaxDepth - maxBlockIndent
)

// block is the lines under a key, without their common indentation and with a token for each block inside.
type block struct {
	token string
	cuts  []cut
	// parse and link report whether all is well. link also puts the blocks inside in place of their tokens.
	parse, link func() bool
	documents   []*Document
}

// cut is where a block was taken out of another.
type cut struct {
	*block
	// line is that of its key, in the text with tokens. removed counts the lines taken out here and above.
	line, removed int32
}

// draft is a block whose lines are being read.
type draft struct {
	text          []byte
	cuts          []cut
	indent        int
	firstLine     int32
	lines, hidden int32
}

// parse returns the documents in text, or false if it must be parsed whole.
func (b *blocks) parse(name string, text []byte) ([]*Document, bool) {
	// To YAML, a lone carriage return and these characters change where a line starts.
	if !bytes.Contains(text, []byte(blockKey+":")) ||
		bytes.Count(text, []byte("\r")) != bytes.Count(text, []byte("\r\n")) ||
		slices.ContainsFunc([]string{"\u0085", "\u2028", "\u2029", "\ufeff"}, func(end string) bool {
			return bytes.Contains(text, []byte(end))
		}) {
		return nil, false
	}
	stack := make([]draft, 1, 16)
	line := int32(0)
	closeTo := func(indent int) {
		for last := len(stack) - 1; last > 0 && stack[last].indent >= indent; last-- {
			inner, outer := &stack[last], &stack[last-1]
			found := b.intern(inner)
			outer.lines++
			outer.hidden += line - inner.firstLine - 1
			outer.cuts = append(outer.cuts, cut{found, outer.lines, outer.hidden})
			outer.text = append(append(outer.text, bytes.Repeat([]byte(" "), inner.indent-outer.indent)...),
				blockKey+": "+found.token+"\n"...)
			stack = stack[:last]
		}
	}
	for content := range bytes.Lines(withLastLineEnded(text)) {
		indent := indentOf(content)
		if indent > maxBlockIndent {
			return nil, false
		}
		if rest := bytes.TrimRight(content[indent:], "\r\n"); len(rest) > 0 {
			if closeTo(indent); string(rest) == blockKey+":" {
				// The buffer of the last block at this depth is used again.
				stack = slices.Grow(stack, 1)[:len(stack)+1]
				stack[len(stack)-1] = draft{text: stack[len(stack)-1].text[:0], indent: indent, firstLine: line}
			}
		}
		top := &stack[len(stack)-1]
		top.text = append(top.text, content[min(indent, top.indent):]...)
		top.lines++
		line++
	}
	if closeTo(0); len(stack[0].cuts) == 0 {
		return nil, false
	}
	return newBlock(name, "", &stack[0]).documentsIfLinked()
}

func indentOf(line []byte) (indent int) {
	for indent+8 <= len(line) && string(line[indent:indent+8]) == "        " {
		indent += 8
	}
	for indent < len(line) && line[indent] == ' ' {
		indent++
	}
	return indent
}

func (b *blocks) intern(d *draft) *block {
	b.mutex.Lock()
	found, known := b.byText[string(d.text)]
	if !known {
		found = newBlock("", "block-"+strconv.Itoa(len(b.byText)), d)
		b.byText[string(d.text)] = found
	}
	b.mutex.Unlock()
	if !known {
		found.parse() // Here, so that a file that has the same block goes on without waiting.
	}
	return found
}

func newBlock(name, token string, d *draft) *block {
	k := &block{token: token, cuts: d.cuts}
	text := bytes.Clone(d.text)
	k.parse = sync.OnceValue(func() bool {
		c := converter{file: name, depthAbove: MaxDepth - maxBlockDepth}
		k.documents = c.documents(text)
		// An alias may mean an anchor in another block.
		return len(c.findings) == 0 && c.aliasValues == 0
	})
	k.link = sync.OnceValue(func() bool {
		if !k.parse() {
			return false
		}
		linked := 0
		for _, document := range k.documents {
			linked += k.linkBelow(document.Value, &document.root)
		}
		return linked == len(k.cuts)
	})
	return k
}

func (k *block) documentsIfLinked() ([]*Document, bool) {
	if !k.link() {
		return nil, false
	}
	return k.documents, true
}

// linkBelow corrects the lines at and below a place, and returns the number of tokens that it replaced.
func (k *block) linkBelow(value any, at *place) (linked int) {
	object, _ := value.(map[string]any)
	list, _ := value.([]any)
	for i := range at.children {
		child := &at.children[i]
		if list != nil {
			linked += k.linkBelow(list[i], child)
			continue
		}
		index, isCut := k.cutAt(child.line)
		linked += k.linkBelow(object[child.key], child)
		if isCut && child.key == blockKey && object[blockKey] == any(k.cuts[index].token) {
			if inner, ok := k.cuts[index].documentsIfLinked(); ok && len(inner) == 1 &&
				len(inner[0].root.children) == 1 {
				object[blockKey] = inner[0].Value.(map[string]any)[blockKey]
				child.children = inner[0].root.children[0].children
				child.isOrigin = true
				linked++
			}
		}
	}
	if above, _ := k.cutAt(at.line); above > 0 {
		at.line += k.cuts[above-1].removed
	}
	return linked
}

// cutAt returns the number of cuts above a line, and whether there is one on it.
func (k *block) cutAt(line int32) (int, bool) {
	return slices.BinarySearchFunc(k.cuts, line, func(c cut, line int32) int { return int(c.line - line) })
}
