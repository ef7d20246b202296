(* Comparisons made in line agree with the generic ones, on padding, NaN and signed zeros too. *)
(* lacks before: fcmp.gt *)
(* needs: fold *)
let strings = [ ""; "\000"; "\000\000"; "a"; "a\000"; "abcdef"; "abcdefg"; "abcdefg\000"; "abcdef\000\001"; "abcdefgh"; "abcdefghi"; "\255" ]
let floats = [ nan; neg_infinity; -1.; -0.; 0.; 2.; infinity ]
let[@inline never] before (x : float) y = compare x y < 0
let[@inline never] signs (x : float) y = [ before x y; compare x y <= 0; compare x y > 0; compare x y >= 0 ]
let[@inline never] order (x : string) y = (3 * compare x y) + Bool.to_int (x = y)
let[@inline never] same_start (x : string) (y : string) = x <> "" && y <> "" && x.[0] = y.[0]
let pairs values f = List.iter (fun x -> List.iter (fun y -> f x y (compare (Sys.opaque_identity (Obj.repr x)) (Obj.repr y))) values) values

let () =
  pairs floats (fun x y c -> assert (signs x y = [ c < 0; c <= 0; c > 0; c >= 0 ]));
  pairs strings (fun x y c ->
      let y = Bytes.to_string (Bytes.of_string y) in
      assert (order x y = (3 * c) + Bool.to_int (c = 0));
      Probe.show (Bool.to_int (same_start x y)))
