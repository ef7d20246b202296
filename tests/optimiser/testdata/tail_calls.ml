(* 100 million mutually recursive calls, with 20 arguments and captured variables, in a small stack. *)
(* env: OCAMLRUNPARAM=l=20k *)
let[@inline never] run step mask =
  let rec ping n a b c d e f g h i j k l m o p q r (x : float) (pair : int * int) =
    if n <= 0 then a + b + c + d + e + f + g + h + i + j + k + l + m + o + p + q + r + int_of_float x + fst pair
    else pong (n - step) b c d e f g h i j k l m o p q r ((a + n) land mask) (x +. 1.) pair
  and pong n a b c d e f g h i j k l m o p q r x pair =
    if n <= 0 then a - r + snd pair else ping (n - step) r a b c d e f g h i j k l m o p (q lxor mask) x pair
  in
  ping 100_000_000 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 0. (step, mask)

let () = Probe.show (run (Sys.opaque_identity 1) (Sys.opaque_identity 0xffff))
