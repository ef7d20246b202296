type t = { mutable state : int }

let create seed = { state = seed }

let int t bound =
  t.state <- ((t.state * 0x5DEECE66D) + 11) land 0xFFFF_FFFF_FFFF;
  (t.state lsr 17) mod bound

let float t bound = float_of_int (int t 1_000_000) /. 1e6 *. bound
let pick t choices = choices.(int t (Array.length choices))
let syllables = [| "ka"; "lo"; "mir"; "ne"; "sto"; "pu"; "ra"; "vin"; "te"; "zu"; "an" |]

let rec word n =
  let count = Array.length syllables in
  if n < count then syllables.(n) else syllables.(n mod count) ^ word (n / count)
