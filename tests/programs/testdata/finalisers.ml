(* env: CARAVAN_GC_STRESS=0 *)
(* env: CARAVAN_GC_STRESS=1 *)
let log = ref []
let flush_log name =
  Gc.full_major ();
  Gc.full_major ();
  Printf.printf "%s: %s\n" name (String.concat " " (List.sort compare !log));
  log := []

let[@inline never] track n =
  let cell = Sys.opaque_identity (ref (string_of_int n)) in
  Gc.finalise (fun cell -> log := !cell :: !log) cell;
  Gc.finalise_last (fun () -> log := Printf.sprintf "last%d" n :: !log) cell;
  cell

let () =
  let kept = ref [ track 1 ] in
  ignore (track 2);
  flush_log "one kept";
  ignore (Sys.opaque_identity !kept);
  kept := [];
  flush_log "none kept"

let saved = ref None
let[@inline never] doomed () = Gc.finalise (fun list -> saved := Some list) (List.init 3 string_of_int)

let () =
  doomed ();
  flush_log "resurrected";
  print_endline (String.concat "," (Option.get !saved))

let[@inline never] failing () = Gc.finalise (fun _ -> raise Exit) (Sys.opaque_identity (ref 0))

let () =
  (try failing (); Gc.full_major () with Exit -> print_endline "raised from a finaliser");
  (try Gc.finalise ignore 3 with Invalid_argument text -> print_endline text);
  let cycles = ref 0 in
  let alarm = Gc.create_alarm (fun () -> incr cycles) in
  let ring = Array.make 1000 [||] and i = ref 0 in
  while !cycles < 2 do
    incr i;
    ring.(!i mod 1000) <- Array.make 500 !i
  done;
  Gc.delete_alarm alarm;
  print_endline "alarms ring without being asked"
