package diff_test

import (
	"strings"
	"testing"

	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

var shorthand = strings.NewReplacer(
	"OPEN", "x-kubernetes-preserve-unknown-fields: true", "RULES", "x-kubernetes-validations", "LIST", "x-kubernetes-list-type",
	"KEYS", "x-kubernetes-list-map-keys", "EMBEDDED", "x-kubernetes-embedded-resource: true", "EITHER", "x-kubernetes-int-or-string: true",
	"STR", "type: string", "INT", "type: integer", "NUM", "type: number", "OBJ", "type: object", "ARR", "type: array",
)

func widget(t *testing.T, spec string) *schema.Unrolled {
	t.Helper()
	return schematest.Widget(schematest.Node(t, "---\n"+shorthand.Replace("{"+spec+"}")))
}

func TestSchemas(t *testing.T) {
	const (
		ab    = "OBJ, properties: {a: {STR}, b: {STR}}"
		items = "ARR, items: {" + ab + ", required: [a, b]}"
	)
	for name, test := range map[string]struct{ before, after, want string }{
		"text and order": {
			ab + ", required: [a, b], description: x, anyOf: [{required: [a]}, {required: [b]}]",
			ab + ", required: [b, a], title: t, anyOf: [{required: [b]}, {required: [a]}]", ""},
		"enum order":        {"STR, enum: [a, b]", "STR, enum: [b, a]", ""},
		"implied settings":  {"ARR, items: {OBJ}", "ARR, LIST: atomic, items: {OBJ, x-kubernetes-map-type: granular}", ""},
		"implied anyOf":     {"EITHER", "EITHER, anyOf: [{INT}, {STR}]", ""},
		"implied metadata":  {"OBJ, EMBEDDED, OPEN", "OBJ, EMBEDDED, OPEN, required: [kind], properties: {kind: {STR}, metadata: {OBJ, properties: {name: {STR}}}}", ""},
		"key order":         {items + ", LIST: map, KEYS: [a, b]", items + ", LIST: map, KEYS: [b, a]", ""},
		"rule respelt":      {`STR, RULES: [{rule: "self != 'a b'", message: x}]`, `STR, RULES: [{rule: '(self!="a b")', message: z}]`, ""},
		"space in a string": {`STR, RULES: [{rule: "self != 'a b'"}]`, `STR, RULES: [{rule: "self != 'ab'"}]`, "breaking rule-changed spec!"},

		"field removed":             {ab, "OBJ, properties: {a: {STR}}", "breaking field-removed spec.b!"},
		"required under new parent": {"OBJ", "OBJ, properties: {p: {" + ab + ", required: [a]}}", "safe field-added spec.p"},
		"required":                  {ab, ab + ", required: [a]", "breaking required-added spec.a!"},
		"optional":                  {ab + ", required: [a]", ab, "safe required-removed spec.a"},
		"new and required":          {"OBJ", "OBJ, required: [a], properties: {a: {STR}}", "breaking required-added spec.a!; safe field-added spec.a"},
		"required with a default":   {"OBJ", "OBJ, required: [a], properties: {a: {STR, default: x}}", "safe field-added spec.a; safe required-added spec.a"},
		"required loses its default": {
			"OBJ, required: [a], properties: {a: {STR, default: x}}", "OBJ, required: [a], properties: {a: {STR}}",
			"breaking required-added spec.a!; review default-changed spec.a"},
		"default changed":     {"INT, default: 1", "INT, default: 2", "review default-changed spec"},
		"default fills a cap": {ab + ", maxProperties: 2", "OBJ, maxProperties: 2, properties: {a: {STR}, b: {STR}, c: {STR, default: x}}", "review check-input-changed spec; safe field-added spec.c"},
		"default fails itself": {
			"OBJ", "OBJ, properties: {p: {OBJ, default: {}, maxProperties: 0, properties: {a: {STR, default: x}}}}", "review field-added spec.p"},

		"type":             {"STR, maxLength: 3", "INT", "breaking type-changed spec!"},
		"type widened":     {"INT", "NUM", "safe type-changed spec"},
		"type narrowed":    {"NUM", "INT", "breaking type-changed spec!"},
		"type under rule":  {`INT, RULES: [{rule: "self > 0"}]`, `NUM, RULES: [{rule: "self > 0"}]`, "review check-input-changed spec; safe type-changed spec"},
		"nullable":         {"STR", "STR, nullable: true", "safe nullable-changed spec"},
		"not nullable":     {"STR, nullable: true", "STR", "breaking nullable-changed spec!"},
		"nullable in enum": {"STR, enum: [a]", "STR, enum: [a], nullable: true", "breaking nullable-changed spec!"},
		"embedded":         {"OBJ, OPEN", "OBJ, OPEN, EMBEDDED", "breaking embedding-changed spec!"},

		"opened":              {ab + ", required: [a], maxProperties: 1", "OBJ, OPEN", "safe subtree-opened spec"},
		"opened with default": {"OBJ, properties: {p: {OBJ, properties: {a: {STR, default: x}}}}", "OBJ, OPEN", "review default-changed spec.p.a; safe subtree-opened spec"},
		"opened with keys":    {"OBJ, properties: {l: {ARR, LIST: set, items: {STR}}}", "OBJ, OPEN", "review list-type-changed spec.l; safe subtree-opened spec"},
		"left to the parent":  {ab + ", OPEN", "OBJ, OPEN, properties: {a: {STR}}", "safe subtree-opened spec.b"},
		"closed":              {"OBJ, OPEN", ab, "breaking subtree-closed spec!"},
		"typed":               {"OPEN", ab, "breaking subtree-closed spec!"},
		"declared while open": {"OBJ, OPEN", "OBJ, OPEN, properties: {a: {INT}}", "breaking subtree-closed spec.a!"},
		"list stops keeping":  {"ARR, OPEN, items: {OBJ}", "ARR, items: {OBJ}", "breaking subtree-closed spec[*]!"},
		"map to object":       {"OBJ, additionalProperties: {STR}", ab, "breaking subtree-closed spec!"},
		"object to map":       {ab, "OBJ, additionalProperties: {STR}", "safe subtree-opened spec"},

		"enum narrowed":     {"STR, enum: [a, b]", "STR, enum: [a, c]", "breaking enum-changed spec!"},
		"enum widened":      {"STR, enum: [a]", "STR, enum: [a, b]", "safe enum-changed spec"},
		"enum from pattern": {"STR, pattern: '^(a|b)$'", "STR, enum: [a, b]", "safe enum-changed spec; safe pattern-changed spec"},
		"enum from allOf":   {"STR, allOf: [{enum: [a, b]}, {enum: [a, b]}]", "STR, enum: [a, b]", "safe enum-changed spec; safe logic-changed spec"},
		"pattern narrowed":  {"STR, pattern: '^[a-z]+$'", "STR, pattern: '^[a-y]+$'", "breaking pattern-changed spec!"},
		"pattern widened":   {"STR, pattern: '^[a-z]+$'", "STR, pattern: '^[a-z0-9]+$'", "safe pattern-changed spec"},
		"pattern on format": {"STR, format: date", "STR, format: date, pattern: '^[0-9-]+$'", "review pattern-changed spec"},
		"format":            {"STR", "STR, format: date-time", "breaking format-changed spec!"},
		"format ignored":    {"STR", "STR, format: colour", "safe format-changed spec"},
		"int32":             {"INT", "INT, format: int32", "review format-changed spec"},
		"int32 in range":    {"INT, minimum: 0, maximum: 9999", "INT, minimum: 0, maximum: 9999, format: int32", "safe format-changed spec"},
		"maxLength":         {"STR, pattern: '^x+y$'", "STR, pattern: '^x+y$', maxLength: 300", "breaking bound-changed spec!"},
		"maxLength implied": {"STR, pattern: '^x{1,3}$'", "STR, pattern: '^x{1,3}$', maxLength: 3", "safe bound-changed spec"},
		"minimum":           {"INT, minimum: 1", "INT, minimum: 2", "breaking bound-changed spec!"},
		"exclusive":         {"NUM, maximum: 5", "NUM, maximum: 5, exclusiveMaximum: true", "breaking bound-changed spec!"},
		"same integers":     {"INT, minimum: 0, exclusiveMinimum: true", "INT, minimum: 1", "safe bound-changed spec"},
		"fewer fractions":   {"NUM, minimum: 0, exclusiveMinimum: true", "NUM, minimum: 1", "breaking bound-changed spec!"},
		"truncated limit":   {"NUM, maximum: 1", "NUM, maximum: 1.5, exclusiveMaximum: true", "breaking bound-changed spec!"},
		"multiple":          {"INT, multipleOf: 2", "INT, multipleOf: 4", "breaking bound-changed spec!"},
		"divisor":           {"INT, multipleOf: 4", "INT, multipleOf: 2", "safe bound-changed spec"},
		"maxItems":          {items, items + ", maxItems: 2", "breaking bound-changed spec!"},
		"huge maxItems":     {items, items + ", maxItems: 1000000000", "breaking bound-changed spec"},
		"minProperties":     {ab, ab + ", minProperties: 1", "breaking bound-changed spec!"},
		"in a map of lists": {
			"OBJ, additionalProperties: {ARR, minItems: 2, items: {INT}}", "OBJ, additionalProperties: {ARR, minItems: 2, items: {INT, maximum: 3}}",
			"breaking bound-changed spec[*][*]!"},
		"below a rule": {
			`OBJ, RULES: [{rule: "has(self.a)"}], properties: {a: {STR}, b: {STR}}`, `OBJ, RULES: [{rule: "has(self.a)"}], properties: {a: {STR}, b: {STR, minLength: 1}}`,
			"breaking bound-changed spec.b!"},

		"set":           {"ARR, items: {STR}", "ARR, LIST: set, items: {STR}", "breaking list-type-changed spec!"},
		"no longer set": {"ARR, LIST: set, items: {STR}", "ARR, items: {STR}", "review list-type-changed spec"},
		"fewer keys":    {items + ", LIST: map, KEYS: [a, b]", items + ", LIST: map, KEYS: [a]", "breaking list-type-changed spec!"},
		"more keys":     {items + ", LIST: map, KEYS: [a]", items + ", LIST: map, KEYS: [a, b]", "review list-type-changed spec"},
		"atomic map":    {ab, ab + ", x-kubernetes-map-type: atomic", "review map-type-changed spec"},

		"oneOf":           {ab, ab + ", oneOf: [{required: [a]}, {required: [b]}]", "breaking logic-changed spec!"},
		"anyOf widened":   {ab + ", anyOf: [{required: [a]}]", ab + ", anyOf: [{required: [a]}, {required: [b]}]", "safe logic-changed spec"},
		"rule":            {ab, ab + `, RULES: [{rule: "!(has(self.a) && has(self.b))"}]`, "breaking rule-added spec!"},
		"rule undecided":  {"STR", `STR, RULES: [{rule: "size(self) >= 0"}]`, "review rule-added spec"},
		"rule removed":    {`INT, RULES: [{rule: "self > 0"}]`, "INT", "safe rule-removed spec"},
		"rule loosened":   {`INT, RULES: [{rule: "self > 0 && self < 9"}]`, `INT, RULES: [{rule: "self > 0 || self == -1"}]`, "safe rule-changed spec"},
		"rule on updates": {"STR", `STR, RULES: [{rule: "self == oldSelf"}]`, "review rule-added spec"},
		"rule on creates": {`INT, RULES: [{rule: "self > 0 && self >= oldSelf"}]`, `INT, RULES: [{rule: "self > 0"}]`, "breaking rule-changed spec!"},
		"rule on new field": {
			"OBJ, properties: {a: {STR}}", ab + `, RULES: [{rule: "!has(self.b) || has(self.a)"}]`, "safe rule-added spec; safe field-added spec.b"},
		"rule not to blame": {"INT", `INT, minimum: 5, RULES: [{rule: "self == self"}]`, "breaking bound-changed spec!; review rule-added spec"},

		"unknown keyword":     {"ARR, items: {STR}", "ARR, items: {STR}, uniqueItems: true", "review unknown-keyword spec"},
		"unknown in addition": {"OBJ", "OBJ, properties: {a: {STR, id: x}}", "review unknown-keyword spec.a; safe field-added spec.a"},
		"reference":           {"STR, $ref: x", "STR, $ref: x, minLength: 1", "review bound-changed spec"},
		"malformed pattern":   {"STR", "STR, pattern: '('", "breaking pattern-changed spec!"},
		"malformed rule":      {"STR", "STR, RULES: [{rule: '('}]", "breaking rule-added spec!"},
		"list without items":  {"ARR", "ARR, LIST: map, maxItems: 1, RULES: [{rule: 'self[0]'}]", "breaking bound-changed spec!; review list-type-changed spec; review rule-added spec"},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := widget(t, test.before), widget(t, test.after)
			changes := compare(t, before, after).Changes
			if got := outline(changes); got != test.want {
				t.Errorf("got  %s\nwant %s\n%+v", got, test.want, changes)
			}
			for _, c := range changes {
				if c.Example != nil {
					checkExample(t, validatorOf(t, before), validatorOf(t, after), c)
				}
			}
		})
	}
}
