package diff

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/crdpatch/crdpatch/internal/diff/internal/pattern"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Samples are guesses: a validator has the last word on each. They share their parts, and are never changed.

// sampleBudget is the most values in one sample. Required fields of shared types can multiply without end.
const sampleBudget = 20_000

type sampler struct {
	*differ
	budget int64
}

// sample returns a small value for n. Different indexes give different values where that is easy.
func (d *differ) sample(n *schema.Node, index int) any { return d.sampleAs(typesOf(n)[0], n, index) }

func (d *differ) sampleAs(jsonType string, n *schema.Node, index int) any {
	return (&sampler{d, sampleBudget}).value(jsonType, n, index)
}

// sized returns a list or an object with a given number of entries.
func (d *differ) sized(jsonType string, n *schema.Node, size int64) any {
	return (&sampler{d, sampleBudget}).collection(jsonType, n, size, 0)
}

// samples returns a few values of each type that n admits.
func (d *differ) samples(n *schema.Node) []any {
	var values []any
	for _, jsonType := range typesOf(n) {
		for index := range 3 {
			values = append(values, d.sampleAs(jsonType, n, index))
		}
	}
	return values
}

func (s *sampler) value(jsonType string, n *schema.Node, index int) any {
	if s.budget--; s.budget < 0 {
		return nil
	}
	if listed := slices.DeleteFunc(enumOf(n), func(value any) bool {
		return typeOfValue(value) != jsonType
	}); len(listed) > 0 {
		return listed[index%len(listed)]
	}
	switch n = s.effective(n); jsonType {
	case schema.Object:
		return s.collection(jsonType, n, spanOf(n.MinProperties, nil).least, index)
	case schema.Array:
		return s.collection(jsonType, n, spanOf(n.MinItems, nil).least, index)
	case schema.Boolean:
		return index%2 == 0
	case schema.String:
		return s.text(n, index)
	}
	return sampleNumber(n, jsonType == schema.Number, index)
}

func (s *sampler) child(n *schema.Node, index int) any {
	n = cmp.Or(n, s.anything)
	return s.value(typesOf(n)[0], n, index)
}

func (s *sampler) collection(jsonType string, n *schema.Node, size int64, index int) any {
	if size > s.budget {
		return nil
	}
	if jsonType == schema.Array {
		list := make([]any, size)
		for i := range list {
			list[i] = s.child(n.Elem, index+i)
			// The keys of a list must differ, also those that have a default.
			for _, key := range n.XListMapKeys {
				if item, ok := list[i].(map[string]any); ok && i > 0 && n.Elem != nil {
					item[key] = s.child(n.Elem.Child(key), index+i)
				}
			}
		}
		return list
	}
	object := map[string]any{}
	for _, name := range mustWrite(n) {
		object[name] = s.child(s.below(n, name), index)
	}
	for _, field := range n.Fields {
		if _, has := object[field.Name]; !has && int64(len(object)) < size {
			object[field.Name] = s.child(field.Node, index)
		}
	}
	for i := 1; int64(len(object)) < size && s.rest(n) != nil; i++ {
		object["key"+strconv.Itoa(i)] = s.child(s.rest(n), index)
	}
	return object
}

// formatSamples are keyed as enforcedFormat names them.
var formatSamples = map[string]string{
	"bsonobjectid": "507f1f77bcf86cd799439011", "uri": "https://example.com", "email": "a@example.com",
	"hostname": "example.com",
	"ipv4":     "192.0.2.1", "ipv6": "2001:db8::1", "cidr": "192.0.2.0/24", "mac": "00:00:5e:00:53:01",
	"uuid": "00000000-0000-4000-8000-000000000000", "uuid3": "00000000-0000-3000-8000-000000000000",
	"uuid4": "00000000-0000-4000-8000-000000000000", "uuid5": "00000000-0000-5000-8000-000000000000",
	"isbn": "0321751043", "isbn10": "0321751043", "isbn13": "978-0321751041", "creditcard": "4111111111111111",
	"ssn":      "000-00-0000",
	"hexcolor": "#ffffff", "rgbcolor": "rgb(0,0,0)", "byte": "YQ==", "date": "2006-01-02", "duration": "1s",
	"datetime": "2006-01-02T15:04:05Z",
}

func (s *sampler) text(n *schema.Node, index int) string {
	if sample, ok := formatSamples[enforcedFormat(n)]; ok {
		return sample
	}
	q := stringsOf(n)
	q.MinLength = min(max(q.MinLength, 1), q.MaxLength)
	first := s.find(q).text
	s.budget -= int64(len(first) / 16)
	if index == 0 {
		return first
	}
	if numbered := first + strconv.Itoa(index); n.Pattern == "" && int64(len(numbered)) <= q.MaxLength {
		return numbered
	}
	const longest = 64
	q.MinLength = int64(len(first) + index%longest)
	return cmp.Or(s.find(q).text, first)
}

type found struct {
	text string
	err  error
}

func (d *differ) find(q pattern.Query) found {
	f, known := d.strings[q]
	if !known {
		f.text, f.err = pattern.Find(q)
		d.strings[q] = f
	}
	return f
}

func stringsOf(n *schema.Node) pattern.Query {
	length := spanOf(n.MinLength, n.MaxLength)
	return pattern.Query{Match: n.Pattern, MinLength: length.least, MaxLength: length.most}
}

func sampleNumber(n *schema.Node, fraction bool, index int) any {
	step := 1.0
	if n.MultipleOf != nil && *n.MultipleOf > 0 {
		step = *n.MultipleOf
	}
	low, high := math.Inf(-1), math.Inf(1)
	if n.Minimum != nil {
		low = math.Ceil(*n.Minimum/step) * step
		if low == *n.Minimum && n.ExclusiveMinimum {
			low += step
		}
	}
	if n.Maximum != nil {
		high = math.Floor(*n.Maximum/step) * step
		if high == *n.Maximum && n.ExclusiveMaximum {
			high -= step
		}
	}
	start := min(max(step, low), high)
	x := start + float64(index)*step
	if x > high {
		x = max(high-float64(index)*step, low)
	}
	switch {
	case low > high && n.Minimum != nil && n.Maximum != nil:
		x = *n.Minimum/2 + *n.Maximum/2
	case fraction && x == math.Trunc(x) && x < high:
		x += 0.5
	case fraction && x == math.Trunc(x):
		x -= 0.5
	}
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return int64(0)
	}
	return jsonNumber(x)
}

func typeOfValue(value any) string {
	switch value.(type) {
	case string:
		return schema.String
	case int64:
		return schema.Integer
	case float64:
		return schema.Number
	case bool:
		return schema.Boolean
	case []any:
		return schema.Array
	case map[string]any:
		return schema.Object
	}
	return ""
}

// freshKey returns a field name that none of the nodes declares.
func freshKey(nodes ...*schema.Node) string {
	key := "extra"
	for slices.ContainsFunc(nodes, func(n *schema.Node) bool { return n.Child(key) != nil }) {
		key += "x"
	}
	return key
}

// with returns a copy of an object with one field set.
func with(object any, name string, value any) map[string]any {
	fields, _ := object.(map[string]any)
	copied := make(map[string]any, len(fields)+1)
	maps.Copy(copied, fields)
	copied[name] = value
	return copied
}
