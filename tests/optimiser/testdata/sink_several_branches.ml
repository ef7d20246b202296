(* What two rare branches need, or a rarely enabled log, costs the common path nothing. *)
(* needs: sink *)
(* words: 0 *)
module Log : sig
  val enabled : bool ref
  val debug : (unit -> string) -> unit
  val lazily : string Lazy.t -> unit
end = struct
  let enabled = ref false
  let debug message = if !enabled then print_endline (message ())
  let lazily message = if !enabled then print_endline (Lazy.force message)
end

type event = { id : int; load : float; path : int list }

exception Overload of event

let slow = ref []

let[@inline never] handle id load =
  let event = { id; load = float_of_int load; path = [ id; load ] } in
  Log.debug (fun () -> Printf.sprintf "event %d of %d" id load);
  Log.lazily (lazy (string_of_int id));
  if load = 7777 then raise (Overload event)
  else if load mod 3001 = 0 then (slow := event :: !slow; 0)
  else event.id land 3

let run n =
  let sum = ref 0 in
  for i = 1 to n do sum := !sum + try handle (i * 3) i with Overload e -> List.length e.path done;
  !sum + List.length !slow

let () = Probe.measure run
