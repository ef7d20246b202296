(* A tuple or record that a loop carries and only takes apart is not built. *)
(* needs: unpack *)
(* words: 0 *)
type span = { low : int; high : int }

let run n =
  let rec go i span (a, b) =
    if i > n then span.high - span.low + a + b
    else go (i + 1) (if i land 1 = 0 then { span with high = i } else { low = -i; high = span.high }) (b, (a + b) land 0xffff)
  in
  go 1 { low = 0; high = 0 } (0, 1)

let () = Probe.measure run
