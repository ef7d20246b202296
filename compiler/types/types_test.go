package types

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestHashTag(t *testing.T) {
	// The values are those of (Obj.magic `Tag : int) in OCaml.
	for tag, want := range map[string]int32{"A": 65, "Foo": 3505894, "azdwbie": HashTag("c7diagq"), "Caravan": 249677590} {
		if got := HashTag(tag); got != want {
			t.Errorf("HashTag(%q) = %d, want %d", tag, got, want)
		}
	}
}

func TestTrieIsPersistent(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	hash := func(key int) uint32 { return uint32(key%50) * 0x1010101 } // collides often
	tries, models := []*Trie[int, int]{nil}, [][200]int{{}}
	for value := 1; value < 2000; value++ {
		from, key := len(tries)-1-random.IntN(min(len(tries), 3)), random.IntN(200)
		model := models[from]
		model[key] = value
		tries, models = append(tries, tries[from].With(hash(key), key, value)), append(models, model)
	}
	for i, trie := range tries {
		for key, want := range models[i] {
			if got := trie.Get(hash(key), key); got != want {
				t.Fatalf("version %d has %d for key %d, want %d", i, got, key, want)
			}
		}
	}
}

func TestMapTellsApartNodesWithOneNumber(t *testing.T) {
	nodes := slices.Concat(NewContext().NewVars(300), NewContext().NewVars(300))
	var m Map[int]
	for i, node := range nodes {
		if !m.Put(node, -1) || m.Put(node, i) {
			t.Fatalf("node %d was not added exactly once", i)
		}
	}
	for i, node := range nodes {
		if got, ok := m.Get(node); !ok || got != i {
			t.Fatalf("node %d has %d, %t", i, got, ok)
		}
	}
}

func TestBacktrack(t *testing.T) {
	c := NewContext()
	c.Enter()
	v, presence := c.NewVar(), NewPrivateMethod()
	fields := []*RowField{EitherField(true, nil, false), EitherField(true, nil, false), EitherField(true, nil, true)}
	c.LinkField(fields[0], fields[1])
	c.LinkField(fields[1], fields[2])

	snapshot := c.Snapshot()
	c.SetLevel(v, LowestLevel)
	c.Link(v, c.NewConstr(IntPath))
	c.LinkPresence(presence, PublicMethod)
	c.LinkField(fields[2], AbsentField)
	if !v.Is(IntPath) || fields[0].Repr() != AbsentField {
		t.Fatal("the changes were not made")
	}
	c.Backtrack(snapshot)
	if !v.IsVar() || v.Level != c.Level || presence.Repr().Visibility != Private || fields[0].Repr() != fields[2] {
		t.Error("the changes were not undone")
	}
}

func TestInstanceCopiesOnlyWhatIsGeneric(t *testing.T) {
	c := NewContext()
	weak := c.NewVar()
	c.Enter()
	v := c.NewVar()
	scheme := c.NewTuple(v, v, weak)
	c.Leave()
	c.Generalize(scheme)

	got := c.Instance(scheme).Args
	if got[0] == v || got[0] != got[1] || got[0].IsGeneric() || got[2] != weak {
		t.Errorf("the instance of (%p, %p, %p) is %v", v, v, weak, got)
	}
}

func TestSharedNodesAreNeverWritten(t *testing.T) {
	c, b := NewContext(), SharedBuilder(1)
	shared := b.NewConstr(ListPath, b.NewVar())
	before := *shared
	c.SetLevel(shared, 1)
	c.SetScope(shared, 1)
	c.Link(shared, c.NewConstr(IntPath))
	if shared.Repr() != shared || shared.Level != before.Level || shared.Scope != before.Scope {
		t.Error("a shared node was changed")
	}
	if copied := c.NewSubst().Type(shared); copied.Shared() || copied.Args[0].Shared() {
		t.Error("a substitution returned a shared node")
	}
}

func TestConstructorTags(t *testing.T) {
	b := NewContext().Generic()
	number := b.NewConstr(IntPath)
	decl := &TypeDecl{Kind: VariantType, Constructors: []*ConstructorDecl{
		{Name: "A", Args: []*Type{number}}, {Name: "B"}, {Name: "C", Record: []*LabelDecl{{Name: "x", Type: number}}}, {Name: "D"},
	}}
	type tag struct {
		kind   TagKind
		number int
	}
	var got []tag
	constructors := b.DescribeConstructors(IntPath, decl)
	for _, c := range constructors {
		got = append(got, tag{c.Kind, c.Tag})
	}
	if want := []tag{{BlockTag, 0}, {ConstantTag, 0}, {BlockTag, 1}, {ConstantTag, 1}}; !slices.Equal(got, want) {
		t.Errorf("tags are %v, want %v", got, want)
	}
	if layout := constructors[2].Inline.Layout; layout.Kind != InlineRecord || layout.Tag != 1 {
		t.Errorf("the inline record has layout %+v", layout)
	}
}
