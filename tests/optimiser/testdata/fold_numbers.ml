(* Constants of every numeric type fold, exactly at the edges. *)
(* needs: fold *)
(* lacks f: = (w|f)?(add|sub|mul|div|mod|sh[lr]|sar|and|cmp|neg)|branch *)
let f () =
  ( max_int + 1, min_int / -1, -7 mod 2, -1 lsr 1, 1 lsl 62, Char.code 'a' + 1, not (1 < 2),
    Int32.add Int32.max_int 1l, Int32.shift_right_logical (-1l) 28, Int64.mul Int64.max_int 3L,
    Nativeint.div Nativeint.min_int (-1n), -.0. *. 5., 1. /. -0., nan = nan, nan <> nan )

let () =
  let a, b, c, d, e, g, h, i, j, k, l, m, n, o, p = Sys.opaque_identity f () in
  assert (a = min_int && b = min_int && c = -1 && d = max_int && j = 15l && Float.sign_bit m && p && not o);
  Printf.printf "%d %d %b %ld %Ld %nd %h\n" e g h i k l n
