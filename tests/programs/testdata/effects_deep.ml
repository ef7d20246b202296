(* env: CARAVAN_GC_STRESS=0 *)
(* env: CARAVAN_GC_STRESS=1 *)
open Effect
open Effect.Deep

type _ Effect.t += Get : int t | Put : int -> unit t | Yield : string -> unit t | Other : unit t

let with_state start f =
  let state : int ref = ref start in
  match f () with
  | result -> (result, !state)
  | effect Get, k -> continue k !state
  | effect Put n, k -> state := n; continue k ()

let collect f =
  match f () with
  | () -> []
  | effect Yield text, k -> text :: continue k ()

let () =
  let lines, final =
    with_state 1 (fun () ->
        collect (fun () ->
            for _ = 1 to 5 do
              perform (Put (2 * perform Get));
              perform (Yield (string_of_int (perform Get)))
            done))
  in
  Printf.printf "%s, ending at %d\n" (String.concat " " lines) final

(* A fiber grows, is suspended at its deepest, and keeps young values in every frame. *)
let rec depth n =
  if n = 0 then [ perform Get ]
  else
    let cell = Sys.opaque_identity (ref n) in
    let rest = depth (n - 1) in
    !cell :: rest

let () = Printf.printf "sum %d\n" (List.fold_left ( + ) 0 (fst (with_state 7 (fun () -> depth 3000))))

let () =
  let attempt name f = try f () with e -> Printf.printf "%s: %s\n" name (Printexc.to_string e) in
  attempt "no handler" (fun () -> perform Other);
  attempt "wrong handlers" (fun () ->
      ignore (with_state 0 (fun () -> collect (fun () ->
          Fun.protect ~finally:(fun () -> print_endline "unwound") (fun () -> perform Other)))));
  attempt "twice" (fun () ->
      match perform Other with () -> () | effect Other, k -> continue k (); continue k ());
  attempt "discontinued" (fun () ->
      match (try perform Other with Exit -> failwith "seen inside") with
      | () -> ()
      | effect Other, k -> discontinue k Exit);
  attempt "exception case" (fun () ->
      match raise Not_found with () -> () | exception Not_found -> raise Exit | effect Other, _ -> ())

(* Continuations wait in the old heap, across whole cycles, and resume in another order. *)
let () =
  let waiting : (unit, unit) continuation Queue.t = Queue.create () and total = ref 0 in
  let spawn f = match f () with () -> () | effect Other, k -> Queue.add k waiting in
  for i = 1 to 200 do
    spawn (fun () ->
        ignore (with_state i (fun () ->
            let mine = List.init 5 (fun j -> string_of_int (i * j)) in
            for _ = 1 to i mod 7 do perform Other done;
            total := !total + perform Get + String.length (String.concat "" mine))))
  done;
  let steps = ref 0 in
  while not (Queue.is_empty waiting) do
    incr steps;
    if !steps mod 150 = 0 then Gc.major ();
    continue (Queue.pop waiting) ()
  done;
  Printf.printf "%d steps, total %d\n" !steps !total
