(* env: OCAMLRUNPARAM= *)
(* env: OCAMLRUNPARAM=b *)
(* env: CARAVAN_GC_STRESS=2000 *)
(* An exception from any source finds its handler, past frames that a collection has marked. *)
open Effect.Deep

type _ Effect.t += Pause : unit Effect.t

let rec descend depth (bottom : unit -> int) =
  let name = string_of_int depth in
  if depth = 0 then (Gc.minor (); bottom ())
  else if depth mod 100 <> 0 then descend (depth - 1) bottom + String.length name
  else try descend (depth - 1) bottom with Failure text when depth >= 300 -> failwith (text ^ " " ^ name)

let show bottom =
  print_endline
    (match descend 450 bottom with
     | n -> string_of_int n
     | exception e -> Printexc.to_string e
     | effect Pause, k -> discontinue k (Failure "resumed"))

let () =
  List.iter show
    [ (fun () -> 1); (fun () -> raise Exit); (fun () -> raise_notrace (Failure "quiet")); (fun () -> int_of_string "x");
      (fun () -> try int_of_string "y" with Failure _ -> 2); (fun () -> compare succ (Sys.opaque_identity pred));
      (fun () -> [| 1 |].(Sys.opaque_identity 1)); (fun () -> Effect.perform Pause; 0) ]
