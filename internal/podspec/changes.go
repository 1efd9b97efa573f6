package podspec

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
)

// Changes names the first few fields in which two complete pod templates differ. It gives no value, since one may be secret.
func Changes(before, after runtime.RawExtension) string {
	const named = 3
	paths := changedPaths("", parseObject(before.Raw), parseObject(after.Raw))
	if len(paths) > named {
		paths = append(paths[:named], fmt.Sprintf("and %d more", len(paths)-named))
	}
	return strings.Join(paths, ", ")
}

func changedPaths(path string, before, after any) (paths []string) {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	switch after := after.(type) {
	case jsonObject:
		before, isObject := before.(jsonObject)
		if !isObject {
			break
		}
		keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			paths = append(paths, changedPaths(strings.TrimPrefix(path+"."+key, "."), before[key], after[key])...)
		}
		return paths
	case []any:
		before, _ := before.([]any)
		if len(before) != len(after) {
			break
		}
		for i := range after {
			paths = append(paths, changedPaths(fmt.Sprintf("%s[%d]", path, i), before[i], after[i])...)
		}
		return paths
	}
	return []string{fmt.Sprintf("%.200s", path)}
}
