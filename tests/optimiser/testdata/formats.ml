(* A constant format is not interpreted at run time. *)
(* needs: formats *)
(* lacks f: Stdlib__Printf|make_printf *)
let f name n = Printf.printf "%s has %d\n" name n; Printf.sprintf "%5d|%-4s|%x" n name n
let () = print_endline (f "ab" 42)
