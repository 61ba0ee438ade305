package resource

import (
	"maps"
	"slices"
)

// Lost returns the path of each outermost value in sent that stored lacks or has changed. Nulls and empty values
// are not missed, since the server drops them from metadata and no data goes with them.
func Lost(sent, stored any) [][]any { return lostFields(sent, stored, nil) }

func lostFields(sent, stored any, path []any) [][]any {
	var lost [][]any
	path = slices.Clip(path)
	switch sent := sent.(type) {
	case nil:
		return nil
	case map[string]any:
		if kept, ok := stored.(map[string]any); ok || len(sent) == 0 {
			for _, key := range slices.Sorted(maps.Keys(sent)) {
				lost = append(lost, lostFields(sent[key], kept[key], append(path, key))...)
			}
			return lost
		}
	case []any:
		if kept, _ := stored.([]any); len(kept) == len(sent) {
			for i := range sent {
				lost = append(lost, lostFields(sent[i], kept[i], append(path, i))...)
			}
			return lost
		}
	default:
		if sent == stored || sent == "" && stored == nil {
			return nil
		}
	}
	return [][]any{path}
}
