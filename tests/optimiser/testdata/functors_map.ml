(* Map.Make (Int) compares in line. *)
(* needs: specialise-closures *)
(* lacks f+: apply|caml_(int_)?compare|@Stdlib__Map.Make.(add|find) *)
module Ids = Map.Make (Int)

let f key ids = Ids.find key (Ids.add key 1 ids)
let () = Probe.show (f 1 (Ids.singleton 2 3))
