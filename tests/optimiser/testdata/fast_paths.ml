(* A string is compared with a short constant in line. *)
(* needs: fast-paths *)
(* lacks f: external *)
let f verb = String.equal verb "OPTIONS+"
let () = List.iter (fun verb -> print_endline (string_of_bool (f verb))) [ ""; "OPTIONS"; "OPTIONS+"; "OPTIONS+\000"; "OPTIONS-" ]
