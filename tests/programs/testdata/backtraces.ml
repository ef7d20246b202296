(* env: OCAMLRUNPARAM=b *)
(* env: OCAMLRUNPARAM=b CARAVAN_GC_STRESS=1 *)
exception Negative of int

let[@inline] check n = if n < 0 then raise (Negative n) else n
let[@inline never] double n = 2 * check n
let[@inline never] logged n = try 1 + double n with Negative _ as e when Sys.opaque_identity true -> raise e
let[@inline never] parse text = 1 + int_of_string text

let[@inline never] show backtrace =
  Option.iter
    (Array.iter (fun slot ->
         match Printexc.Slot.location slot with
         | Some { filename = "backtraces.ml"; line_number; _ } ->
             Printf.printf " %s:%d" (if Printexc.Slot.is_raise slot then "raise" else "call") line_number
         | _ -> ()))
    (Printexc.backtrace_slots backtrace);
  print_newline ()

let[@inline never] attempt f =
  try ignore (f ()) with _ -> show (Printexc.get_raw_backtrace ())

let () =
  attempt (fun () -> 1 + logged (Sys.opaque_identity (-1)));
  attempt (fun () -> 1 + parse (Sys.opaque_identity "x"));
  show (Printexc.get_callstack 1);
  Printexc.record_backtrace false;
  attempt (fun () -> 1 + double (Sys.opaque_identity (-1)))
