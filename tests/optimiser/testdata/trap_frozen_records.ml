(* A field that was made mutable can have changed, even if it is read through a type in which it is not. *)
type builder = { mutable run : int -> int; mutable size : int }
type frozen = { go : int -> int; count : int }

let freeze (builder : builder) : frozen = Obj.magic builder

let[@inline never] build factor =
  let builder = { run = succ; size = 0 } in
  builder.run <- (fun n -> n * factor);
  (freeze builder).go 10

let shared = { run = succ; size = 0 }
let[@inline never] use_shared () = (freeze shared).go 10

let () =
  Probe.show (build 5);
  shared.run <- pred;
  Probe.show (use_shared ())
