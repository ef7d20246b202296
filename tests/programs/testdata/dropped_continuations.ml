(* A continuation that is never resumed takes its stack, and all that the stack holds, with it. *)
type _ Effect.t += Abandon : unit Effect.t

let held = Weak.create 1

let[@inline never] abandon () =
  match
    let data = Sys.opaque_identity (ref 0) in
    Weak.set held 0 (Some data);
    Effect.perform Abandon;
    incr data
  with
  | () -> ()
  | effect Abandon, _ -> ()

let () =
  for _ = 1 to 20_000 do abandon () done;
  Gc.full_major ();
  Printf.printf "still held: %b\n" (Weak.check held 0)
