(* Searches for a compound key do not go through the runtime's comparison. *)
(* needs: searches *)
(* lacks f: caml_compare|Stdlib__List *)
(* lacks g: caml_hash|Stdlib__Hashtbl\.(mem|key_index) *)
let f (key : int * int) entries = List.mem_assoc key entries
let g table (key : int * int) = Hashtbl.mem table key
let () = Printf.printf "%b %b\n" (f (1, 2) [ ((1, 2), ()) ]) (g (Hashtbl.create 1) (1, 2))
