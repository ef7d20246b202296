package artifact

import (
	"os"
	"path/filepath"
	"testing"
)

func TestFailedWriteLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	err := Write(Output{Path: filepath.Join(dir, "a.cvi")}, Output{Path: filepath.Join(dir, "missing", "a.cvo")})
	if left, _ := os.ReadDir(dir); err == nil || len(left) > 0 {
		t.Errorf("got error %v and files %v", err, left)
	}
}

func TestCacheKeepsWhatIsInUseAndDropsTheRest(t *testing.T) {
	var cache generations[int]
	decoded := map[byte]int{}
	get := func(name byte) {
		data := make([]byte, summaryBudget/4)
		data[0] = name
		if _, err := cache.get(data, summaryBudget, func([]byte) (*int, error) { decoded[name]++; return nil, nil }); err != nil {
			t.Fatal(err)
		}
	}
	for name := range byte(12) {
		get(name)
		get('h')
	}
	get(0)
	if decoded['h'] != 1 || decoded[0] != 2 {
		t.Errorf("the file in use was decoded %d times and the forgotten one %d, want 1 and 2", decoded['h'], decoded[0])
	}
}
