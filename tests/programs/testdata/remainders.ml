(* Tests of a remainder by a constant, and quotients beside remainders, agree with the general division. *)
let samples d =
  let near n = List.init 5 (fun i -> n + i - 2) in
  List.concat_map near [ 0; d; -d; d / 2; 7 * d; -9 * d; max_int; min_int; max_int / d * d; min_int / d * d ]
  @ List.init 200 (fun i -> (i - 100) * 0x1234_5678_9abc_def / d * (d / (1 + i mod 4)))

let[@inline] check d =
  let any = Sys.opaque_identity d and multiples = ref 0 in
  List.iter (fun n ->
      let r = n mod any in
      assert (Sys.opaque_identity (n mod d = 0) = (r = 0));
      assert (Sys.opaque_identity (Sys.opaque_identity n mod d <> 0) = (r <> 0));
      assert (Sys.opaque_identity (Sys.opaque_identity n mod d = 1) = (r = 1));
      assert (Sys.opaque_identity (Sys.opaque_identity n mod d = -1) = (r = -1));
      let m = Sys.opaque_identity n in
      assert (Sys.opaque_identity (m / d, m mod d, m / -d) = (n / any, r, n / -any));
      if r = 0 then incr multiples)
    (samples d);
  Printf.printf "%d " !multiples

let () =
  check 2; check 3; check 4; check 5; check 6; check 7; check 8; check 10; check 12; check 15; check 24;
  check 100; check 256; check 1000; check 65537; check 1000000007; check 536870912; check 805306368
