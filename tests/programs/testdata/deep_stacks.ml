(* env: OCAMLRUNPARAM=l=4M *)
(* env: OCAMLRUNPARAM=l=4M CARAVAN_GC_STRESS=4000 *)
(* Collections happen on the way down and on the way up, and exceptions cross frames that they have marked as scanned. *)
let rec labels n =
  if n = 0 then []
  else
    let label = string_of_int n in
    let rest = labels (n - 1) in
    (label ^ "!") :: rest

let rec dive n =
  if n = 0 then raise Exit
  else
    let label = string_of_int n in
    if n mod 10_000 <> 0 then dive (n - 1) + String.length label
    else try dive (n - 1) with Exit when n = 30_000 -> List.length (labels 5000) + int_of_string label

let rec endless n = 1 + endless (Sys.opaque_identity n)

type _ Effect.t += Never : unit Effect.t

let () =
  Printf.printf "%d\n" (List.fold_left (fun sum label -> sum + String.length label) 0 (labels 100_000));
  Printf.printf "%d\n" (dive 50_000);
  for _ = 1 to 2 do
    try ignore (endless 0) with Stack_overflow -> print_endline "overflow"
  done;
  match endless 0 with
  | _ -> ()
  | exception Stack_overflow -> print_endline "overflow in a fiber"
  | effect Never, _ -> ()
