(* env: CARAVAN_GC_STRESS=0 *)
(* env: CARAVAN_GC_STRESS=1 *)
open Effect
open Effect.Shallow

type _ Effect.t += Send : string -> unit t | Receive : string t

(* Each side of a pipe runs under a fresh handler every time that it resumes. *)
let rec produce : type a. (a, unit) continuation -> a -> (string, unit) continuation -> unit =
 fun producer input consumer ->
  continue_with producer input
    { retc = (fun () -> discontinue_with consumer End_of_file { retc = Fun.id; exnc = raise; effc = (fun _ -> None) });
      exnc = raise;
      effc = (fun (type b) (e : b t) ->
          match e with
          | Send text -> Some (fun (k : (b, unit) continuation) -> consume consumer text k)
          | _ -> None) }

and consume : type a. (a, unit) continuation -> a -> (unit, unit) continuation -> unit =
 fun consumer input producer ->
  continue_with consumer input
    { retc = Fun.id;
      exnc = raise;
      effc = (fun (type b) (e : b t) ->
          match e with
          | Receive -> Some (fun (k : (b, unit) continuation) -> produce producer () k)
          | _ -> None) }

let () =
  let producer () = for i = 1 to 500 do perform (Send (string_of_int (i * i))) done in
  let consumer () =
    let seen = ref [] in
    try while true do seen := perform Receive :: !seen done
    with End_of_file -> Printf.printf "%d items, last %s\n" (List.length !seen) (List.hd !seen)
  in
  consume (fiber consumer) () (fiber producer)
