(* env: CARAVAN_GC_STRESS=0 *)
(* env: CARAVAN_GC_STRESS=200 *)
let spawn_all count f = List.init count (fun i -> Domain.spawn (fun () -> f i)) |> List.map Domain.join

(* A lock-free stack of young values, pushed from several domains while each of them forces collections. *)
let () =
  let stack = Atomic.make [] and counter = Atomic.make_contended 0 in
  let rec push x =
    let old = Atomic.get stack in
    if not (Atomic.compare_and_set stack old (x :: old)) then push x
  in
  ignore (spawn_all 4 (fun d ->
      for i = 1 to 2000 do
        push (string_of_int (d + i));
        Atomic.incr counter;
        if i mod 700 = 0 then Gc.major ()
      done));
  Printf.printf "%d pushes, sum %d\n" (Atomic.get counter)
    (List.fold_left (fun sum text -> sum + int_of_string text) 0 (Atomic.get stack))

(* Unsynchronised swaps may lose values but never break one. *)
let () =
  let cells = Array.init 64 (fun i -> (i, string_of_int i)) in
  ignore (spawn_all 3 (fun d ->
      for i = 1 to 5000 do
        let a = i * (d + 3) mod 64 and b = i * 7 mod 64 in
        let moved = cells.(a) in
        cells.(a) <- (i, string_of_int i);
        cells.(b) <- moved
      done));
  Printf.printf "intact: %b\n" (Array.for_all (fun (n, text) -> string_of_int n = text) cells)

let () =
  let lock = Mutex.create () and changed = Condition.create () and queue = Queue.create () in
  let take () =
    Mutex.protect lock (fun () ->
        while Queue.is_empty queue do Condition.wait changed lock done;
        Queue.pop queue)
  in
  let rec drain sum = match take () with Some n -> drain (sum + n) | None -> sum in
  let workers = List.init 3 (fun _ -> Domain.spawn (fun () -> drain 0)) in
  let give item = Mutex.protect lock (fun () -> Queue.add item queue; Condition.signal changed) in
  for i = 1 to 1000 do give (Some i) done;
  List.iter (fun _ -> give None) workers;
  Printf.printf "queue sum %d\n" (List.fold_left (fun sum worker -> sum + Domain.join worker) 0 workers)

(* A loop that never allocates must not hold up another domain's collection. *)
let () =
  let stop = Atomic.make false in
  let spinner = Domain.spawn (fun () -> while not (Atomic.get stop) do () done) in
  Gc.full_major ();
  Atomic.set stop true;
  Domain.join spinner

type _ Effect.t += Move : unit Effect.t

let () =
  let report name f = try f () with e -> Printf.printf "%s: %s\n" name (Printexc.to_string e) in
  report "join" (fun () -> Domain.join (Domain.spawn (fun () -> failwith "inside")));
  let lock = Mutex.create () in
  report "unlock" (fun () -> Mutex.unlock lock);
  report "relock" (fun () -> Mutex.lock lock; Mutex.lock lock);
  let key = Domain.DLS.new_key ~split_from_parent:succ (fun () -> 10) in
  Printf.printf "local %d, then %d\n" (Domain.DLS.get key) (Domain.join (Domain.spawn (fun () -> Domain.DLS.get key)));
  (match
     let before = Domain.is_main_domain () in
     Effect.perform Move;
     Printf.printf "main: %b, then %b\n" before (Domain.is_main_domain ())
   with
   | () -> ()
   | effect Move, k -> Domain.join (Domain.spawn (fun () -> Effect.Deep.continue k ())));
  let total = ref 0 in
  for i = 1 to 200 do total := !total + Domain.join (Domain.spawn (fun () -> i)) done;
  Printf.printf "200 domains in turn: %d\n" !total
