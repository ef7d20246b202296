(* env: CARAVAN_GC_STRESS=0 *)
(* env: CARAVAN_GC_STRESS=500 *)
(* Fibers with nested handlers migrate between domains, while those use weak tables and finalisers and force cycles. *)
open Effect.Deep

type _ Effect.t += Yield : unit Effect.t | Name : string Effect.t

let rounds = if Array.length Sys.argv > 1 then int_of_string Sys.argv.(1) else 20
let lock = Mutex.create ()
let ready : (unit -> unit) Queue.t = Queue.create ()
let remaining = Atomic.make 0
let checked = Atomic.make 0
let shared = Array.init 32 (fun _ -> Atomic.make [ "0" ])
let schedule task = Mutex.protect lock (fun () -> Queue.add task ready)

let spawn body =
  Atomic.incr remaining;
  schedule (fun () ->
      match body () with
      | () -> Atomic.decr remaining
      | effect Yield, k -> schedule (fun () -> continue k ()))

let rec nest depth seed =
  let mine = List.init 3 (fun i -> string_of_int (seed + i)) and weak = Weak.create 1 in
  Weak.set weak 0 (Some mine);
  if depth = 0 then Effect.perform Yield
  else if depth mod 8 <> 0 then nest (depth - 1) (seed + 1)
  else (match nest (depth - 1) (seed + 1); assert (Effect.perform Name = List.hd mine) with
      | () -> ()
      | effect Name, k -> Effect.perform Yield; continue k (List.hd mine));
  assert (Option.get (Weak.get weak 0) == mine && List.nth mine 2 = string_of_int (seed + 2));
  List.iter (fun text -> ignore (int_of_string text)) (Atomic.exchange shared.(seed mod 32) mine);
  Atomic.incr checked

let task id () =
  for round = 1 to rounds do
    Gc.finalise (fun cell -> assert (!cell = string_of_int round)) (ref (string_of_int round));
    nest ((id + round) mod 40) (id * round);
    if (id + round) mod 50 = 0 then ignore (Gc.major_slice 10)
  done

let rec work () =
  match Mutex.protect lock (fun () -> Queue.take_opt ready) with
  | Some task -> task (); work ()
  | None -> if Atomic.get remaining > 0 then (Domain.cpu_relax (); work ())

let () =
  for id = 1 to 60 do spawn (task id) done;
  let others = List.init 2 (fun _ -> Domain.spawn work) in
  work ();
  List.iter Domain.join others;
  Printf.printf "%d frames checked\n" (Atomic.get checked)
