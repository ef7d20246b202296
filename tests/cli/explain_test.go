package cli

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"caravan/compiler/explain"
	"caravan/tests/harness"
)

func newCart(t *testing.T) *harness.Folder {
	return harness.NewFolder(t, harness.Files{
		"tax.ml": "let vat n = n * 120 / 100\nlet[@inline never] audit n = print_int n\n",
		"cart.ml": `let price n = Tax.vat n
let check f n = Tax.audit (f n)
let pair a b = (a, b) (* </pre><script>alert("caf` + "\xe9" + `?")</script> *)
let doubled l =
  List.map (fun n -> 2 * n) l
`})
}

func TestExplainText(t *testing.T) {
	f := newCart(t)
	for _, test := range []struct{ flags, want, absent string }{
		{"", `File "cart.ml", line 1, characters 14-23, in Cart.price: Tax.vat n\n  inlined Tax.vat: .*\(size \d+, growth -?\d+, benefit \d+, threshold \d+\)`, `\$`},
		{"-function check", `(?s)calls Tax.audit: not inlined, as an attribute forbids it.*calls a closure: .*not known here`, "Tax.vat"},
		{"-function Cart.pair", `\(a, b\)\n  allocates a block of 3 words\n0 inlined, 0 specialised, 0 called, 1 allocated\n$`, "Cart.price"},
		{"-line cart.ml:4-5", `allocates .*inside List.map`, "Cart.pair"},
		{"-line 2", `(?s)"cart.ml", line 2.*"tax.ml", line 2`, "line 1"},
		{"-opaque -line 1", `calls a closure`, "inlined Tax.vat"},
		{"-function art", `^0 inlined`, "File"},
	} {
		got := f.Caravan(strings.Fields("explain cart.ml tax.ml " + test.flags)...).Stdout
		if !regexp.MustCompile(test.want).MatchString(got) || regexp.MustCompile(test.absent).MatchString(got) {
			t.Errorf("with %q, want %s without %s, got\n%s", test.flags, test.want, test.absent, got)
		}
	}
}

func TestExplainJSONAndPage(t *testing.T) {
	f := newCart(t)
	printed := f.Caravan("explain", "--json", "cart.ml", "tax.ml").Stdout
	var report explain.Report
	if err := json.Unmarshal([]byte(printed), &report); err != nil {
		t.Fatal(err)
	}
	if e := report.Entries[0]; e.Line != 1 || e.Outcome != explain.Inlined || e.Callee != "Tax.vat" || e.Costs.Growth > e.Costs.Threshold+e.Costs.Benefit {
		t.Errorf("the first entry is %+v", e)
	}
	f.Caravan("explain", "-o", "report.json", "-o", "report.html", "cart.ml", "tax.ml")
	if f.Read("report.json") != printed {
		t.Error("the JSON file differs from what was printed")
	}
	page := f.Read("report.html")
	if regexp.MustCompile(`<script|src=|href="[^#]|url\(`).MatchString(page) || !strings.Contains(page, "&lt;script&gt;alert(&#34;caf\ufffd?") ||
		!strings.Contains(page, "<b>inlined Tax.vat</b>") {
		t.Errorf("the page is not self-contained, or lacks the source or a decision:\n%s", page)
	}
}

func TestExplainBadInput(t *testing.T) {
	f := newCart(t)
	f.Write(harness.Files{"wrong.ml": "let x = 1 +. 2.", "made.ml": "# 900000000 \"gone.mly\"\nlet pair a = (a, a)\n"})
	for args, code := range map[string]int{
		"": 2, "-line 9-3 tax.ml": 2, "-line x tax.ml": 2, "-o cart.ml tax.ml": 2, "wrong.ml": 1, "missing.ml": 1, "-O0 -o made.html made.ml": 0,
	} {
		if got := f.Run(harness.Compiler(t), strings.Fields("explain "+args)...); got.Code != code || got.Stdout != "" {
			t.Errorf("explain %s: want exit %d and no report, got %+v", args, code, got)
		}
	}
	if page := f.Read("made.html"); !strings.Contains(page, `id="gone.mly:900000000"`) {
		t.Errorf("the page lacks the position that the directive gives:\n%s", page)
	}
}
